"""Running the real command in a process of its own."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[1]
COMMAND = [sys.executable, "-m", "puzzlemap"]
STAR = {"kind": "figures", "board": str(ROOT / "layers/star.geojson")}
PATIENCE = 300


def write_config(folder, puzzles, **settings):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "config.yaml"
    path.write_text(yaml.safe_dump({**settings, "puzzles": puzzles}, allow_unicode=True, sort_keys=False), "utf-8")
    return path


def start(folder, *arguments, env=None, **options):
    return subprocess.Popen(
        [*COMMAND, *map(str, arguments)],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env=os.environ | {"PYTHONUTF8": "1"} | (env or {}),
        **options,
    )


def finish(process):
    """Return the exit status and all that was printed, which is never a traceback."""
    try:
        said = process.communicate(timeout=PATIENCE)[0]
    finally:
        process.kill()
    assert "Traceback" not in said, said
    return process.returncode, said


def puzzlemap(folder, *arguments, **options):
    return finish(start(folder, *arguments, **options))


def wait_until(condition, process):
    """Wait for something that the running process should bring about."""
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert process.poll() is None, finish(process)
        assert time.monotonic() < deadline
        time.sleep(0.01)


def summary(folder):
    return json.loads((folder / "summary.json").read_text("utf-8"))


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
