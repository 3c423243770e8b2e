"""Work units on the workers of a Dask cluster. Dask runs a lost worker's units again elsewhere."""

import logging
import pickle
import uuid
import warnings
import zlib
from concurrent.futures import Future
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

import numpy as np

from puzzlemap.errors import InputError, PuzzleError
from puzzlemap.release import build_id
from puzzlemap.search.work import Found, Stop, Task

CONNECT_SECONDS = 10
SAME_EVERYWHERE = "Install the same puzzlemap on every machine, and restart the scheduler and workers."


class Cluster:
    """A connection to a scheduler whose workers all run this build."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError('--scheduler needs Dask. In the project\'s folder: pip install ".[cluster]"') from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its faults reach the user as our errors
        try:
            self.client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(
                f'no scheduler answers at {address}. Start one with "dask scheduler", and give the address it prints.'
            ) from error
        try:
            self._check_workers(address)
        except BaseException:
            self.close()
            raise

    def _check_workers(self, address: str) -> None:
        try:
            self.client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(
                f'the scheduler at {address} has no workers. Start one: "dask worker {address}".'
            ) from None
        for worker, build in self.client.run(build_id, on_error="return").items():
            _require_build(f"the worker at {worker}", build if isinstance(build, str) else None, build_id())

    def pool(self, task: Task[Any]) -> "ClusterPool":
        return ClusterPool(self.client, task)

    def close(self) -> None:
        self.client.close()


class ClusterPool:
    """One search on the cluster."""

    def __init__(self, client: Any, task: Task[Any]) -> None:
        self._client = client
        self._search = uuid.uuid4().hex
        self._running: set[Any] = set()
        self.size = max(1, sum(client.nthreads().values()))
        # Submitted, not scattered: the scheduler can then make it again if the worker that holds it dies.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            self._task = client.submit(bytes, zlib.compress(pickle.dumps(task), 1), pure=False)

    def submit(self, unit: Any, keep: int) -> Future[tuple[Found, bool]]:
        local: Future[tuple[Found, bool]] = Future()

        def relay(remote: Any) -> None:
            try:
                if outcome := remote.result():
                    local.set_result(outcome)
                else:
                    local.cancel()
            except PuzzleError as error:
                local.set_exception(error)
            except BaseException as error:  # a lost scheduler cancels its futures
                message = f"the cluster failed ({error!r}). The same command carries on from the finished parts."
                local.set_exception(PuzzleError(message))
            self._running.discard(remote)

        arguments = (build_id(), self._search, self._task, pickle.dumps(unit), keep)
        remote = self._client.submit(_run_unit, *arguments, pure=False)
        self._running.add(remote)
        remote.add_done_callback(relay)
        return local

    def stop(self) -> None:
        if self._client.status == "running":
            with suppress(OSError):
                self._client.run(_raise_flag, self._search, on_error="ignore")

    def close(self) -> None:
        if running := list(self._running):
            self.stop()
            with suppress(OSError):
                self._client.cancel(running)


def _require_build(who: str, theirs: str | None, ours: str) -> None:
    if theirs != ours:
        has = f"runs puzzlemap version {theirs}" if theirs else "has no puzzlemap, or an older version"
        raise InputError(f"{who} {has}, and this is {ours}. {SAME_EVERYWHERE}")


# What follows runs on the workers.


@cache
def _flag(_search: str) -> Stop:
    return np.zeros(1, np.uint8)


def _raise_flag(search: str) -> None:
    _flag(search)[0] = 1


@lru_cache(maxsize=2)
def _unpickled(task: bytes) -> Task[Any]:
    loaded: Task[Any] = pickle.loads(zlib.decompress(task))
    return loaded


def _run_unit(build: str, search: str, task: bytes, unit: bytes, keep: int) -> tuple[Found, bool] | None:
    _require_build("a worker that joined later", build_id(), build)
    flag = _flag(search)
    if flag[0]:
        return None
    return _unpickled(task)(pickle.loads(unit), keep, flag), not flag[0]
