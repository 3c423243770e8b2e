"""One puzzle on its way from a spec to a Result."""

import hashlib
import json
from dataclasses import dataclass, replace
from pathlib import Path

from puzzlemap.errors import LimitError, under
from puzzlemap.publish.site import site_crs
from puzzlemap.puzzles.common.spec import Puzzle, PuzzleSpec
from puzzlemap.read.inputs import Inputs
from puzzlemap.release import build_id
from puzzlemap.result import Result
from puzzlemap.search.work import Work

SUMMARY_SCHEMA = 1


@dataclass(frozen=True)
class Job:
    """A puzzle whose files have been read and checked."""

    name: str
    spec: PuzzleSpec
    puzzle: Puzzle
    inputs: Inputs

    @classmethod
    def load(cls, name: str, spec: PuzzleSpec, folder: Path) -> "Job":
        if spec.site:
            with under("site"):
                site_crs(spec.site)
        inputs = Inputs(folder)
        return cls(name, spec, spec.load(inputs), inputs)

    def fingerprint(self, *settings: object) -> str:
        """Return a digest of all that decides the outputs: the code, the keys, the files and these settings."""
        digest = hashlib.sha256(json.dumps([build_id(), self.name, repr(self.spec), *settings]).encode())
        for path in self.inputs.paths:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def solve(self, work: Work) -> Result:
        spec = self.spec
        try:
            result = self.puzzle.solve(work)
        except MemoryError:
            raise LimitError('this needs more memory than is free. Lower "draw", or try a smaller puzzle.') from None
        return replace(
            result,
            name=self.name,
            title=spec.title or result.title or self.name,
            credit=spec.credit or result.credit,
            summary={"schema": SUMMARY_SCHEMA, "kind": spec.kind, **result.summary},
            notices=list(dict.fromkeys([*self.inputs.notices, *result.notices])),
            page=spec.page,
            worksheet=spec.worksheet,
            template=spec.template,
            site=spec.site,
        )
