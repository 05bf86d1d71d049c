import pytest

from mindpixel.core.settling import Tally


@pytest.mark.parametrize(
    ("tally", "answer", "contested"),
    [
        ((4, 0, 0), None, False),
        ((5, 0, 0), True, False),
        ((0, 5, 1), False, False),
        ((5, 0, 2), None, False),
        ((6, 0, 2), True, False),
        ((5, 1, 0), None, False),
        ((6, 1, 0), True, False),
        ((7, 2, 0), None, False),
        ((8, 2, 0), True, False),
        ((14, 5, 0), None, False),
        ((15, 5, 0), None, True),
        ((16, 4, 0), True, False),
        ((0, 0, 20), None, True),
    ],
)
def test_the_rule(tally, answer, contested):
    assert (Tally(*tally).answer(5), Tally(*tally).contested(5)) == (answer, contested)
    assert (Tally(*tally).needed(5) == 0) == (answer is not None or contested)
