import pytest


@pytest.fixture
def pdf(tmp_path):
    return tmp_path / "puzzle.pdf"
