import json

import pytest
import yaml
from jsonschema import Draft202012Validator

from puzzlemap.config.schema import json_schema
from tests.command import ROOT

STORED = json.loads((ROOT / "config.schema.json").read_text("utf-8"))
CONFIGS = [ROOT / "config.yaml", *sorted((ROOT / "docs/examples").glob("*.yaml"))]


def keys(schema):
    return {name: sorted(section.get("properties", ())) for name, section in schema["$defs"].items()}


def test_the_stored_schema_has_every_key():
    Draft202012Validator.check_schema(STORED)
    assert keys(STORED) == keys(json_schema()), "python -m puzzlemap.config.schema > config.schema.json"


@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: path.stem)
def test_it_accepts_our_configs(path):
    as_an_editor_reads_it = json.loads(json.dumps(yaml.safe_load(path.read_text("utf-8"))))
    Draft202012Validator(STORED).validate(as_an_editor_reads_it)


@pytest.mark.parametrize("wrong", [{"sidez": 6}, {"draw": "many"}, {"kind": "figure"}, {"page": {"paper": "A9"}}])
def test_it_marks_a_mistake(wrong):
    right = {"kind": "figures", "board": "star.geojson"}
    assert Draft202012Validator(STORED).is_valid({"puzzles": {"p": right}})
    assert not Draft202012Validator(STORED).is_valid({"puzzles": {"p": right | wrong}})
