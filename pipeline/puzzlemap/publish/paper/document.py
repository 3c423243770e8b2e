"""The solution maps: a result's pages, within `page.max_pages`."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from puzzlemap.publish.paper.canvas import Canvas
from puzzlemap.publish.paper.flow import Sheet
from puzzlemap.publish.paper.layout import Section, shares
from puzzlemap.publish.paper.prose import Paragraph
from puzzlemap.publish.paper.render import write_pdf
from puzzlemap.publish.paper.stationery import MARGIN, Stationery
from puzzlemap.result import Block, Page, Result, Text

Shortfall = list[tuple[int, int, str]]  # how many are shown, of how many, of what


def write_maps(result: Result, path: Path) -> list[str]:
    """Write the result's pages as a PDF, and return the notices."""
    paper = Stationery(result)
    pages: list[list[Block]] = []
    for page in [page for page in result.pages if page.blocks] or [Page([Text(result.headline, "lead")])]:
        if not pages or page.apart or not paper.is_poster:
            pages.append([])
        pages[-1] += page.blocks
    sections = [Section(blocks, paper, first=not number) for number, blocks in enumerate(pages)]
    return write_sections(sections, paper, path, result.page.max_pages, "Page {} of {}", _remark)


def write_sections(
    sections: Sequence[Section],
    paper: Stationery,
    path: Path,
    most: int,
    number: str,
    remark: Callable[[Shortfall], str],
) -> list[str]:
    """Share `most` sheets among the sections and print them. A section cut short says so on its last sheet."""
    given = shares([section.need(most) for section in sections], most)
    sheets: list[tuple[Sheet, bool, Shortfall]] = []
    for place, section in enumerate(sections[:most]):
        flow = section.laid_out(given[place])
        totals = sum((dropped.totals for dropped in sections[most:] if place == most - 1), section.totals)
        for sheet in flow.sheets:
            shortfall = _shortfall(flow.shown, totals) if sheet is flow.sheet else []
            sheets.append((sheet, section.first and sheet is flow.sheets[0], shortfall))

    def canvases() -> Iterator[Canvas]:
        for place, (sheet, first, shortfall) in enumerate(sheets, 1):
            canvas = paper.sheet(
                number.format(place, len(sheets)), first=first, remark=(shortfall and remark(shortfall)) or ""
            )
            sheet.draw(canvas, paper.top(first=first), paper.width)
            yield canvas

    notices = write_pdf(canvases(), path, paper.page, title=paper.title, scale=paper.scale, left=MARGIN)
    if missed := [entry for _, _, shortfall in sheets for entry in shortfall]:
        notices.append(f"{path.name}: {_remark(missed)}")
    return notices


def _shortfall(shown: Counter[str], totals: Counter[str]) -> Shortfall:
    missed = [(shown[noun], total, noun) for noun, total in totals.items() if shown[noun] < total]
    # The words that went with a missing drawing are not worth a mention of their own.
    return [entry for entry in missed if entry[2] != Paragraph.noun] or missed


def _remark(shortfall: Shortfall) -> str:
    counts = " and ".join(f"{shown:,} of {total:,} {noun}" for shown, total, noun in shortfall)
    return f"{counts} are shown. Raise page.max_pages for more."
