"""Make the README's pictures again, from the starter config and the examples. Needs poppler's pdftoppm."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps

import puzzlemap

HERE = Path(__file__).parent
CONFIGS = ["../../config.yaml", "../examples/figures-star-in-class.yaml", "../examples/tiling-meteor.yaml"]
PREVIEWS = ["star", "meteor", "tri-puzzle", "pentagon", "cross", "pentagonal-prism"]
PAGES = [
    ("star/star.pdf", 3),
    ("star-in-class/star-in-class-worksheet.pdf", 1),
    ("meteor/meteor-template.pdf", 1),
    ("tri-puzzle/tri-puzzle.pdf", 1),
]


def page(pdf, number):
    pages = ["-f", str(number), "-l", str(number), "-singlefile"]
    subprocess.run(["pdftoppm", "-png", "-r", "150", *pages, pdf, pdf.with_name("page")], check=True)
    return ImageOps.expand(Image.open(pdf.with_name("page.png")), 3, "#b9bec6")


def save_sheet(name, pictures, columns, width=1800, gap=16):
    across = width // columns
    tiles = [ImageOps.contain(picture, (across - gap, width), Image.Resampling.LANCZOS) for picture in pictures]
    down = max(tile.height for tile in tiles) + gap
    sheet = Image.new("RGB", (width, down * len(tiles) // columns), "white")
    for number, tile in enumerate(tiles):
        sheet.paste(tile, (number % columns * across + gap // 2, number // columns * down + gap // 2))
    sheet.save(HERE / name, optimize=True)


with TemporaryDirectory() as folder:
    puzzlemap.run(HERE / CONFIGS[0], output=folder)
    save_sheet("kinds.png", [Image.open(Path(folder, name, f"{name}.png")) for name in PREVIEWS], columns=3)
    for config in CONFIGS[1:]:
        puzzlemap.run(HERE / config, output=folder)
    save_sheet("pages.png", [page(Path(folder, pdf), number) for pdf, number in PAGES], columns=4)
