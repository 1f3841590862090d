import io

import pytest

import lecturenets as ln
from lecturenets.solutions.drawing.convergence import draw_convergence


def texts(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def test_the_curve_ends_at_the_estimate_beside_the_exact_value():
    found = ln.estimate("sprinkler", "P(r | w)", 2000, seed=0)
    curve, exact = draw_convergence(found).axes[0].child_axes[0].lines
    assert (curve.get_xdata()[-1], curve.get_ydata()[-1]) == (2000, found.value)
    assert exact.get_ydata()[0] == pytest.approx(509 / 719)


def test_a_large_table_is_cut_and_says_so():
    figure = draw_convergence(ln.estimate("sprinkler", "P(C, S, R)", 200, seed=0))
    assert "Only the 6 most probable of 8 cells are drawn." in texts(figure)


def test_names_are_never_read_as_mathematics_and_one_sample_is_enough():
    model = ln.parse(r'P("$\\frac$"=true) = 0.5')
    figure = draw_convergence(ln.estimate(model, r'P("$\\frac$"=true)', 1, seed=0))
    figure.savefig(io.BytesIO(), format="svg")
    assert any("frac$" in text for text in texts(figure))
