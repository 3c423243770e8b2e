import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def require():
    """`require("gap")` gives the program's path. Without it the test is skipped, or in CI fails."""

    def path_of(program):
        if path := shutil.which(program):
            return path
        return missing(f"{program} is not installed")

    return path_of


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
