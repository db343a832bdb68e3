"""The worked examples of Newcombe's two papers, and what holds for any counts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from looseends.evaluation.intervals import fisher, newcombe, wilson

shares = st.integers(1, 500).flatmap(lambda total: st.tuples(st.integers(0, total), st.just(total)))


def ends(interval):
    return round(interval.low, 4), round(interval.high, 4)


@pytest.mark.parametrize(
    ("share", "published"),
    [((81, 263), (0.2553, 0.3662)), ((15, 148), (0.0624, 0.1605)), ((0, 20), (0, 0.1611))],
)
def test_a_proportion(share, published):
    assert ends(wilson(*share)) == published


@pytest.mark.parametrize(
    ("first", "second", "published"),
    [
        ((56, 70), (48, 80), (0.0524, 0.3339)),
        ((9, 10), (3, 10), (0.1705, 0.8090)),
        ((0, 10), (0, 20), (-0.1611, 0.2775)),
        ((10, 10), (0, 10), (0.6075, 1)),
    ],
)
def test_a_difference(first, second, published):
    assert ends(newcombe(first, second)) == published


def test_the_lady_tasting_tea():
    chances = [fisher((right, 4), (4 - right, 4)) for right in (4, 3, 0)]
    assert chances == pytest.approx([1 / 70, 17 / 70, 1])


def test_nothing_under_the_line_is_none():
    assert (wilson(0, 0), newcombe((0, 0), (1, 2)), newcombe((1, 2), (0, 0))) == (None, None, None)


def test_more_successes_than_runs_is_a_mistake():
    with pytest.raises(ValueError, match="3 of 2"):
        wilson(3, 2)


@given(shares, shares)
def test_a_difference_holds_its_estimate_and_widens_with_confidence(first, second):
    usual, surer = newcombe(first, second), newcombe(first, second, 0.999)
    assert -1 <= surer.low <= usual.low <= usual.estimate <= usual.high <= surer.high <= 1
    assert newcombe(second, first).low == pytest.approx(-usual.high)
