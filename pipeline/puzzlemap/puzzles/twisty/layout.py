"""The Result of a twisty puzzle: its layers, tables, files and pages."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import shapely

from puzzlemap.geometry import sheet
from puzzlemap.groups.permutations import format_cycles
from puzzlemap.puzzles.common.scramble import Route, scramble_sentence
from puzzlemap.puzzles.common.steps import Steps, lay_out_steps, scramble_question
from puzzlemap.puzzles.common.wording import counted, rounded
from puzzlemap.puzzles.twisty import exports, limits, pages, pieces
from puzzlemap.puzzles.twisty.cutting import net_to_cut
from puzzlemap.puzzles.twisty.drawing import Drawing
from puzzlemap.puzzles.twisty.holding import Holding
from puzzlemap.puzzles.twisty.spec import TwistyPuzzle
from puzzlemap.result import FAINT, HAIRLINE, Block, Page, Question, Result, Style, Table, Text

CREDIT = "Puzzle products as defined at hypercubing.xyz"

_WORKSHEET_DIAGRAMS = 12
_NAMED_TWISTS = 8


def lay_out(loaded: TwistyPuzzle, holding: Holding, summary: dict[str, Any], routes: Sequence[Route]) -> Result:
    spec, puzzle = loaded.spec, loaded.puzzle
    drawing = Drawing(puzzle, loaded.notation)
    stage, steps = drawing.stage, lay_out_steps(drawing.stage, routes, offset=spec.offset and bool(routes))
    drawn = pages.diagram_count(drawing, loaded.allowed, spec.draw)
    factors, factor_style = pieces.factors_layer(loaded.factors, stage.outline.bounds[3])
    types = pieces.piece_types(loaded.factors)
    types_table = Table(types.drop(columns=[] if loaded.factors[1:] else "origin").rename(columns=str.capitalize))
    board = sheet.layer(stage.polygons, **stage.columns)
    stickers = board.assign(
        piece=puzzle.piece_of,
        color=np.array(puzzle.colors, object)[puzzle.home],
        layers=[" ".join(row) for row in np.array(loaded.notation.layer_names, object)[puzzle.pieces[puzzle.piece_of]]],
        frame=0 if routes else 1,
    )

    at_least = "at least " * (summary["states"] == spec.stop_after)
    states = "" if summary["states"] is None else f" and {at_least}{rounded(summary['states'], 'state')}"
    size = f"{counted(summary['pieces'], 'piece')}{states}"
    headline = f"{_subject(loaded)} has {size}. {scramble_sentence(routes)}".strip()
    cover = pages.puzzle_map(drawing)
    maps = [
        pieces.factors_map(loaded.factors, factors, factor_style, stage.style),
        pieces.product_map(loaded.factors, stage.style),
    ]
    origins: list[Block] = [Text("Where the pieces come from", "heading"), *filter(None, maps), types_table]
    blocks: list[list[Block]] = [
        [Text(headline, "lead"), cover, *pages.count_blocks(summary), *origins, *pages.depth_blocks(summary["depths"])],
        [*_setting_up(loaded, routes), *steps.blocks],
        pages.twist_blocks(drawing, loaded.allowed, drawn),
    ]
    files, notices = _exports(loaded, holding)
    if summary["states"] is None:
        notices.append(
            "Some pieces look alike, and for this puzzle that cannot be allowed for: states are not counted."
        )
    return Result(
        summary=summary | {"drawn": drawn},
        layers={"board": board, "frames": steps.layers["frames"], "factors": factors, "stickers": stickers}
        | steps.layers,
        styles=steps.styles
        | {
            "board": Style(fill=FAINT, stroke=HAIRLINE, width=0.2),
            "factors": factor_style,
            "stickers": replace(stage.style, visible=not routes),
            "steps": replace(steps.styles["steps"], visible=bool(routes)),
        },
        tables={"piece_types": types, "twists": _twist_table(loaded)},
        files=files,
        notices=[*notices, *steps.notices],
        title=puzzle.name[0].upper() + puzzle.name[1:],
        credit=CREDIT,
        headline=headline,
        pages=[Page(page) for page in blocks if page],
        preview=replace(cover, caption=""),
        view=tuple(shapely.total_bounds([shapely.box(*steps.view), *factors.geometry]) + np.array([-1, -1, 1, 1])),
        question=_question(drawing, holding, routes, steps, types_table) if spec.worksheet else None,
        cutting=net_to_cut(puzzle, stage.style) if spec.template else None,
    )


def _subject(loaded: TwistyPuzzle) -> str:
    """Name the rules that make the count differ from the familiar one of the puzzle in the title."""
    if loaded.spec.moves:
        names = [loaded.notation.name(twist) for twist in loaded.puzzle.thinned(loaded.allowed)]
        return f"Turned only by {', '.join(names) if len(names) <= _NAMED_TWISTS else 'the chosen twists'}, the puzzle"
    return "With reflections, the puzzle" if loaded.spec.reflections else "The puzzle"


def _setting_up(loaded: TwistyPuzzle, routes: Sequence[Route]) -> list[Block]:
    """Spell out how to reach each scramble from home, for whoever has the puzzle in hand."""
    notation, lines = loaded.notation, []
    for number, route in enumerate(routes, 1):
        twists = loaded.typed
        if twists is None and np.array_equal(route.positions[-1], loaded.puzzle.home):
            twists = loaded.puzzle.undone([notation.read(name) for name in route.moves or ()])
        if twists:
            lines.append(Text(f"{number}. " * (len(routes) > 1) + "  ".join(map(notation.name, twists))))
    return [Text("To scramble it", "heading"), *lines] if lines else []


def _question(drawing: Drawing, holding: Holding, routes: Sequence[Route], steps: Steps, types: Table) -> Question:
    if not routes:
        text = "How many pieces of this puzzle have one sticker? How many have two, and how many more?"
        tally = types.rows.query("Stickers > 0").groupby("Stickers", as_index=False)["Pieces"].sum()
        picture = pages.puzzle_map(drawing, captioned=False)
        return Question(text=text, blocks=[picture], key=[Table(tally), types], answer_line=True)
    # One diagram for each layer that turns; the outer layers come first.
    shown = drawing.puzzle.thinned(holding.moves)[:_WORKSHEET_DIAGRAMS]
    task = "bring the scrambled puzzle on the left home, with one color on each face?"
    text = f"Which twists {task} Use as few as you can."
    if not all(route.solvable for route in routes):
        text = f"Can these twists {task} Say how, or why not."
    names = [drawing.notation.name(twist) for twist in holding.moves]
    if backwards := next((name for name in names if name.endswith("'") and name[-2].isalpha()), None):
        text += f" {backwards} is the twist {backwards[:-1]} backwards, and {backwards[:-1]}2 is that twist made twice."
    diagrams = [pages.twist_grid(drawing, shown, shrink=0.6)] if shown else []
    return scramble_question(drawing.stage, routes, steps, text=text, blocks=diagrams)


def _twist_table(loaded: TwistyPuzzle) -> pd.DataFrame:
    puzzle, names = loaded.puzzle, loaded.notation.layer_names
    cycles = cache(lambda element: format_cycles(puzzle.grips.colors[element], puzzle.colors))
    rows = [
        (
            loaded.notation.name(twist),
            " ".join(names[layer] for layer in twist.layers),
            cycles(twist.element),
            int(puzzle.grips.mirrored[twist.element]),
        )
        for twist in loaded.allowed
    ]
    return pd.DataFrame(rows, columns=["twist", "layers", "colors", "mirror"]).astype({"mirror": int})


def _exports(loaded: TwistyPuzzle, holding: Holding) -> tuple[dict[str, str], list[str]]:
    """Return the files for other programs, and a notice of any that cannot be written."""
    puzzle, notation = loaded.puzzle, loaded.notation
    if not loaded.allowed:
        return {}, []
    if len(puzzle.home) > limits.TURNED_STICKERS or len(puzzle.home) * len(loaded.allowed) > limits.EXPORT_ENTRIES:
        return {}, ["The puzzle is too large to export to twsearch, cubing.js and GAP."]
    counted_moves = holding.moves or loaded.allowed
    sets = exports.piece_sets(puzzle, puzzle.permutations(holding.generators))
    files = {
        "puzzle.g": exports.gap(puzzle, exports.base_moves(notation, holding.generators), holding.turns[0]),
        "puzzle.kpuzzle.json": exports.kpuzzle(
            puzzle, sets, exports.base_moves(notation, loaded.allowed, every_name=True)
        ),
    }
    if (largest := max(len(pieces.stickers) for pieces in sets)) > exports.TWSEARCH_SET:
        return files, [f"No puzzle.tws: twsearch takes {exports.TWSEARCH_SET} pieces a set, and this has {largest}."]
    return files | {"puzzle.tws": exports.twsearch(puzzle, sets, exports.base_moves(notation, counted_moves))}, []
