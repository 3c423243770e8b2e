from itertools import combinations

import numpy as np
import pytest
from matplotlib.colors import to_rgb

from puzzlemap.options import PageOptions
from puzzlemap.palette import Swatch, gray, ink_on, swatches
from puzzlemap.result import Style

# Viénot, Brettel and Mollon (1999), on linear RGB.
VISION = {
    "typical": np.eye(3),
    "protanopia": np.array([[0.11238, 0.88762, 0], [0.11238, 0.88762, 0], [0.00401, -0.00401, 1]]),
    "deuteranopia": np.array([[0.29275, 0.70725, 0], [0.29275, 0.70725, 0], [-0.02234, 0.02234, 1]]),
}


def colors(categories, page=None, **style):
    found = swatches(Style(categories=[str(name) for name in categories], **style), PageOptions(**page or {}))
    return [swatch.color for swatch in found.values()]


def test_the_user_comes_first_then_custom_then_a_color_name():
    found = colors(
        ["red", "blue", "Dark Green"], {"colors": {"red": "#010203"}}, colors={"red": "#111111", "blue": "#222222"}
    )
    assert found == ["#010203", "#222222", "#006400"]


@pytest.mark.parametrize(("name", "channel"), [("red", 0), ("GREEN", 1), ("blue", 2)])
def test_a_label_that_names_a_color_is_drawn_in_it(name, channel):
    assert np.argmax(to_rgb(colors([name])[0])) == channel


def test_other_labels_keep_clear_of_named_colors():
    named, *others = (np.array(to_rgb(color)) for color in colors(["skyblue", *range(12)]))
    assert min(np.linalg.norm(named - other) for other in others) > 0.25


@pytest.mark.parametrize("vision", VISION)
def test_twelve_colors_stay_apart_for_color_blind_readers(vision):
    seen = [(VISION[vision] @ np.array(to_rgb(color)) ** 2.2).clip(0) ** (1 / 2.2) for color in colors(range(12))]
    assert min(np.linalg.norm(a - b) for a, b in combinations(seen, 2)) > 0.1


def test_any_number_of_categories_get_different_colors():
    assert len(set(colors(range(200)))) == 200


def test_a_ramp_darkens_in_order():
    grays = [gray(color) for color in colors(range(9), ramp=True)]
    assert grays == sorted(set(grays), reverse=True)


def test_grayscale_tells_24_categories_apart_without_color():
    found = swatches(Style(categories=["white", "black", "red", *"abcdefghijklmnopqrstu"]), PageOptions(grayscale=True))
    assert len(set(found.values())) == 24
    assert all(len(set(to_rgb(swatch.color))) == 1 for swatch in found.values())
    assert found["white"] == Swatch("#ffffff")


def test_labels_contrast_with_every_color():
    for color in colors(range(60)):
        dark, light = sorted(to_rgb(gray(each))[0] ** 2.2 + 0.05 for each in (color, ink_on(color)))
        assert light / dark > 3.5
