import pytest

from tests.publish.paper.reading import Poppler


@pytest.fixture
def poppler(require):
    return Poppler(require)


@pytest.fixture
def pdf(tmp_path):
    return tmp_path / "puzzle.pdf"
