"""play.html: the paper's Exploratis, as one file that needs no network."""

from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment

from puzzlemap.options import PageOptions
from puzzlemap.palette import ink_on, swatches
from puzzlemap.puzzles.common.scramble import Route
from puzzlemap.puzzles.common.wording import rounded
from puzzlemap.puzzles.quadratis.drawing import Drawing

_SCRIPTS = ("rules.js", "board.js", "graph.js", "game.js")


def _source(name: str) -> str:
    return (files("puzzlemap.puzzles.quadratis") / "page" / name).read_text(encoding="utf-8")


def play_page(
    drawing: Drawing, routes: Sequence[Route], states: int, *, title: str, credit: str, page: PageOptions
) -> str:
    """Return the page. A screen is no photocopier, so it is in color whatever `page` says."""
    surface = drawing.surface
    fills = swatches(drawing.style, page.model_copy(update={"grayscale": False}))
    marked = [] if surface.standard else surface.free_sides
    puzzle = {
        "places": surface.places.tolist(),
        "toward": {way: squares.tolist() for way, squares in surface.toward.items()},
        "pushes": surface.pushes,
        "marks": [{"square": side.square, "way": side.way, "mark": side.mark} for side in marked],
        "colors": [{"name": name, "fill": fill.color, "ink": ink_on(fill.color)} for name, fill in fills.items()],
        "home": drawing.home.position.tolist(),
        "scrambles": [
            {
                "position": route.positions[0].tolist(),
                "solution": route.moves,
                "optimal": route.optimal,
                "solvable": route.solvable,
            }
            for route in routes
        ],
    }
    template = Environment(autoescape=True, keep_trailing_newline=True).from_string(_source("play.html"))
    return template.render(
        title=title,
        credit=credit,
        states=rounded(states, "position"),
        puzzle=puzzle,
        style=_source("play.css"),
        script="\n".join(map(_source, _SCRIPTS)),
    )
