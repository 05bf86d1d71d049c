"""A student's forms after Back, on a second tap, and on a page that is out of date."""

import re
from collections import Counter

import pytest

from mindpixel.people.queries.guests import get_guest
from mindpixel.people.rules import tokens
from mindpixel.rooms.actions import creating, managing, rounds, seating
from mindpixel.rooms.queries.rooms import list_students
from tests.support import make, rooms
from tests.support.pages import field, words

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}


def make_study(**fields):
    return creating.create_study(host=make.guest(), title="S", items=rooms.ITEMS[:3], consent="OK?", **fields)


def join_as_rater(room):
    return next(seat for seat in rooms.join(room, 2) if seat.role == "rater")


def tap_twice(seat, position, answer, comment=""):
    form = {"position": position, "answer": answer, "comment": comment}
    for _ in range(2):
        page = seat.phone.post(f"/rooms/{seat.room.code}/seat/answer/", form, follow=True)
    seat.refresh_from_db()
    return page


def shown_comment(page):
    return re.search(r"<textarea[^>]*>(.*?)</textarea>", page.text, re.DOTALL)[1]


def test_back_keeps_every_rating_and_comment_even_one_that_was_not_sent():
    seat = join_as_rater(make_study())
    tap_twice(seat, 1, "4", "It <depends>")
    tap_twice(seat, 2, "5", "Second")
    page = tap_twice(seat, 3, "back", "Half a thou")
    assert (field(page, "position"), shown_comment(page)) == ("2", "Second")
    page = tap_twice(seat, 2, "back", "Second, edited")
    assert shown_comment(page) == "It &lt;depends&gt;"
    assert "You chose 4: disagree" in words(page)
    assert seat.answers == [[4, "It <depends>"], [5, "Second, edited"]]
    assert field(tap_twice(seat, 1, "back", "It <depends>"), "position") == "1"
    assert shown_comment(tap_twice(seat, 1, "2", "It <depends>")) == "Second, edited"
    assert shown_comment(tap_twice(seat, 2, "5", "Second, edited")) == "Half a thou"
    assert "That is all" in tap_twice(seat, 3, "1", "Whole").text
    assert seat.answers == [[2, "It <depends>"], [5, "Second, edited"], [1, "Whole"]]
    assert seat.unsent_comment == ""


def test_a_back_button_with_no_comment_box_leaves_the_comment_alone():
    seat = join_as_rater(make_study())
    for position in (1, 2):
        tap_twice(seat, position, "1", "Kept")
    for position in (3, 2):
        seat.phone.post(f"/rooms/{seat.room.code}/seat/answer/", {"position": position, "answer": "back"})
    seat.refresh_from_db()
    assert (seat.position, seat.answers) == (1, [[1, "Kept"]] * 2)


@pytest.mark.parametrize("asks_background", [False, True])
def test_the_last_rating_can_be_corrected(asks_background):
    seat = join_as_rater(make_study(asks_background=asks_background))
    for position in (1, 2, 3):
        page = tap_twice(seat, position, "1", "Last")
    assert 'value="back"' in page.text
    assert shown_comment(tap_twice(seat, field(page, "position"), "back")) == "Last"
    tap_twice(seat, 3, "5", "Last")
    assert seat.answers[2] == [5, "Last"]


def test_the_last_answer_of_a_class_test_can_be_corrected_until_the_reveal():
    room = creating.create_test(host=make.guest(), title="T", items=rooms.ITEMS[:2])
    (seat,) = rooms.join(room)
    for position in (1, 2):
        page = tap_twice(seat, position, "yes")
    assert "You answered yes" in words(tap_twice(seat, field(page, "position"), "back"))
    assert "That is all" in tap_twice(seat, 2, "no").text
    tap_twice(seat, 3, "back")
    managing.reveal_results(host=room.host, code=room.code)
    assert re.search(r"The results are in \d of 2", words(tap_twice(seat, 2, "yes")))
    assert seat.answers == [[True, ""], [False, ""]]


def test_a_new_guest_whose_two_taps_arrive_together_gets_one_seat():
    for room in (make_study(), creating.create_game(host=make.guest(), title="G")):
        token = tokens.new_token()
        first, second = [
            seating.join_room(person=person, code=room.code, name="Ada", consents=True)
            for person in (get_guest(token), get_guest(token))
        ]
        assert first == second


def test_the_arms_of_a_study_level_again_after_withdrawals_and_removals():
    room = make_study()
    raters = [seat for seat in rooms.join(room, 12) if seat.role == "rater"]
    for seat in raters[:3]:
        seating.withdraw_seat(seat=seat)
    for seat in raters[3:]:
        seating.remove_seat(host=room.host, code=room.code, seat_id=seat.pk)
    rooms.join(room, 6)
    assert Counter(seat.role for seat in list_students(room)) == {"answerer": 6, "rater": 6}


def test_a_form_from_a_seat_that_has_moved_leads_to_the_door():
    room = make_study()
    (seat,) = rooms.join(room)
    code = seating.hand_back_seat(host=room.host, code=room.code, seat_id=seat.pk).code
    seating.claim_seat(person=make.guest(), code=code)
    path, form = f"/rooms/{room.code}/seat/answer/", {"position": 1, "answer": "skip"}
    assert seat.phone.post(path, form, headers=HTMX)["HX-Refresh"] == "true"
    page = seat.phone.post(path, form)
    assert page.status_code == 404
    assert "nothing was saved" in page.text
    assert f'action="/rooms/{room.code}/"' in page.text


def test_a_refusal_without_javascript_stays_in_the_room_and_gives_no_secret_away():
    room = rooms.game(1, format="unsuspecting")
    (chat,) = rooms.start(room)
    rounds.end_round(host=room.host, code=room.code)
    form = {"conversation_id": chat.pk, "number": 1, "text": "hello"}
    page = room.phones[chat.judge_id].post(f"/rooms/{room.code}/seat/say/", form)
    assert page.status_code == 409
    assert "has ended, so that was not sent" in page.text
    assert "Keep this page open" in page.text
    assert "machine" not in page.text
