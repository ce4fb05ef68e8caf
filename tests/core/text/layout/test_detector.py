"""From the detector's map of chances to a rectangle for each line."""

import cmath
import math

import numpy as np
import pytest
from PIL import Image, ImageDraw

from citewell.core.text.layout.detector import rectangles


def drawn(*boxes, degrees=0, shade=255):
    picture = Image.new("L", (400, 400))
    for box in boxes:
        ImageDraw.Draw(picture).rectangle(box, fill=shade)
    return np.asarray(picture.rotate(-degrees), np.float32) / 255


@pytest.mark.parametrize("degrees", [0, 0.5, -3, 20])
def test_a_line_keeps_its_slope_and_is_widened_to_take_in_its_letters(degrees):
    ((top_left, top_right, _, bottom_left),) = rectangles(
        drawn((50, 195, 350, 204), degrees=degrees)
    )
    assert math.degrees(cmath.phase(top_right - top_left)) == pytest.approx(degrees, abs=0.15)
    assert abs(top_right - top_left) == pytest.approx(317, abs=4)
    assert abs(bottom_left - top_left) == pytest.approx(27, abs=3)


def test_a_line_that_runs_downwards_still_starts_at_its_top_left():
    ((top_left, top_right, _, bottom_left),) = rectangles(drawn((195, 50, 204, 350)))
    assert (top_right - top_left).real == pytest.approx(26, abs=2)
    assert (bottom_left - top_left).imag == pytest.approx(317, abs=2)


def test_arms_that_meet_further_down_are_one_patch_and_lines_apart_are_two():
    cup = (10, 10, 20, 30), (90, 10, 100, 30), (10, 30, 100, 40)
    assert len(rectangles(drawn(*cup))) == 1
    assert len(rectangles(drawn((10, 10, 100, 20), (10, 25, 100, 35)))) == 2


def test_specks_faint_patches_and_blank_pages_hold_no_line():
    assert rectangles(drawn((10, 10, 100, 10))) == []
    assert rectangles(drawn((10, 10, 100, 20), shade=100)) == []
    assert rectangles(drawn()) == []
