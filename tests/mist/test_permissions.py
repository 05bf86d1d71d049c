"""The actions themselves refuse anyone but the person who takes a test by hand."""

import pytest

from mindpixel.core.errors import Forbidden, NotFound
from mindpixel.mist.actions import drawing, grading
from tests.support import make

pytestmark = pytest.mark.django_db


def test_only_its_taker_answers_a_test_or_steps_back_in_it():
    make.pool()
    taker, stranger = make.guest(), make.guest()
    battery = make.draw(size=4, person=taker, by_hand=True)
    grading.answer_item(person=taker, battery_id=battery.pk, position=1, answer=True)
    with pytest.raises(NotFound, match="Someone else"):
        grading.answer_item(person=stranger, battery_id=battery.pk, position=2, answer=True)
    with pytest.raises(NotFound, match="Someone else"):
        grading.undo_answer(person=stranger, battery_id=battery.pk, position=2)
    battery.refresh_from_db()
    assert battery.draft == "y"


def test_a_battery_from_the_api_is_not_answered_by_hand():
    make.pool()
    person = make.account()
    battery = make.draw(size=4, person=person)
    with pytest.raises(NotFound):
        grading.answer_item(person=person, battery_id=battery.pk, position=1, answer=True)


def test_only_its_taker_draws_a_retrial_from_a_result():
    make.pool()
    taker = make.guest()
    result = make.result(size=4, person=taker, by_hand=True)
    with pytest.raises(Forbidden, match="person who took the test"):
        drawing.draw_retrial_by_hand(person=make.guest(), result=result)
    assert drawing.draw_retrial_by_hand(person=taker, result=result).retrial_of == result
