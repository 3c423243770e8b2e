"""The solution maps: a result's pages, within `page.max_pages`."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from puzzlemap.publish.paper.canvas import Canvas
from puzzlemap.publish.paper.flow import Column
from puzzlemap.publish.paper.layout import Section, shares
from puzzlemap.publish.paper.prose import Paragraph
from puzzlemap.publish.paper.render import write_pdf
from puzzlemap.publish.paper.stationery import GUTTER, MARGIN, Stationery
from puzzlemap.result import Block, Page, Result, Text

Shortfall = list[tuple[int, int, str]]  # how many are shown, of how many, of what

_LEAST_COLUMN = 110.0


class Document:
    """Sections laid out on at most `most` pages, of which each gets a share."""

    def __init__(self, sections: Sequence[Section], most: int) -> None:
        self.paper = sections[0].paper
        given = shares([section.need(most) for section in sections], most)
        flows = [section.laid_out(share) for section, share in zip(sections[:most], given, strict=False)]
        self.pages: list[tuple[list[Column], bool, Shortfall]] = []
        for place, (section, flow) in enumerate(zip(sections, flows, strict=False), 1):
            # The last section to get a page also answers for those that got none.
            totals = sum((dropped.totals for dropped in sections[most:] if place == most), section.totals)
            for columns in flow.pages:
                shortfall = _shortfall(flow.shown, totals) if columns[-1] is flow.column else []
                self.pages.append((columns, section.first and columns[0] is flow.columns[0], shortfall))
        used = sum(column.used for flow in flows for column in flow.columns) / self.paper.columns
        self.fullness = used * sum(flow.area for flow in flows)
        """Greater for larger drawings, and for columns that reach the foot of the page."""
        self.shortfall = [entry for _, _, shortfall in self.pages for entry in shortfall]
        self.left_out = sum(total - shown for shown, total, _ in self.shortfall)

    def write(self, path: Path, number: str, remark: Callable[[Shortfall], str]) -> list[str]:
        """Print the pages, each with its `number`, and a `remark` where a section is cut short."""
        paper = self.paper
        canvases = self._canvases(number, remark)
        notices = write_pdf(canvases, path, paper.page, title=paper.title, scale=paper.scale, left=MARGIN)
        if self.shortfall:
            notices.append(f"{path.name}: {_remark(self.shortfall)}")
        return notices

    def _canvases(self, number: str, remark: Callable[[Shortfall], str]) -> Iterator[Canvas]:
        paper = self.paper
        for place, (columns, first, shortfall) in enumerate(self.pages, 1):
            said = remark(shortfall) if shortfall else ""
            canvas = paper.furnished(number.format(place, len(self.pages)), first=first, remark=said)
            for across, column in enumerate(columns):
                origin = (across * (paper.column_width + GUTTER), paper.top(first=first))
                canvas.stamp(column.drawn(paper.column_width), origin)
            yield canvas


def write_maps(result: Result, path: Path) -> list[str]:
    """Write the result's pages as a PDF, and return the notices."""
    whole = Stationery(result)
    runs: list[list[Block]] = []
    for page in [page for page in result.pages if page.blocks] or [Page([Text(result.headline, "lead")])]:
        if not runs or page.apart or not whole.is_poster:
            runs.append([])
        runs[-1] += page.blocks
    # A poster is tried in one column and in several.
    most_columns = int(whole.width / _LEAST_COLUMN) if whole.is_poster and not result.page.per_page else 1
    documents = []
    for columns in range(1, most_columns + 1):
        paper = Stationery(result, columns)
        sections = [Section(blocks, paper, first=not place) for place, blocks in enumerate(runs)]
        documents.append(Document(sections, result.page.max_pages))
    best = min(documents, key=lambda document: (document.left_out, len(document.pages), -document.fullness))
    return best.write(path, "Page {} of {}", _remark)


def _shortfall(shown: Counter[str], totals: Counter[str]) -> Shortfall:
    missed = [(shown[noun], total, noun) for noun, total in totals.items() if shown[noun] < total]
    # The words that went with a missing drawing are not worth a mention of their own.
    return [entry for entry in missed if entry[2] != Paragraph.noun] or missed


def _remark(shortfall: Shortfall) -> str:
    counts = " and ".join(f"{shown:,} of {total:,} {noun}" for shown, total, noun in shortfall)
    return f"{counts} are shown. Raise page.max_pages for more."
