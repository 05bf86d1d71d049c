"""The artificial judge in a room whose site has no trained one."""

from random import Random

import pytest

from mindpixel.judge import held_out
from mindpixel.rooms.actions import managing, replying, seating, verdicts
from mindpixel.rooms.queries.reports.artificial import build_artificial_report
from mindpixel.rooms.queries.reports.records import list_records
from tests.support import make, rooms
from tests.support.chats import QUESTIONS
from tests.support.pages import words

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("site_home")]


def play_game(clock, students, rounds_played, **options):
    """Play and reveal a game in which the people shout, and the judges take every witness for a person."""
    host, rng = rooms.phone(), Random(0)
    room = rooms.game(students, host=host.person, **options)
    for _ in range(rounds_played):
        chats = rooms.start(room)
        for chat in chats:
            rooms.say(chat.judge, chat, 1, rng.choice(QUESTIONS))
            if chat.witness.person:
                rooms.say(chat.witness, chat, 2, f"ZZZ, QQQ, {rng.randrange(99)}!!")
        replying.send_replies()
        clock.shift(room.minutes * 60)
        room.seats.update(seen_at=chats[0].ends_at)
        for chat in chats:
            verdicts.give_verdict(seat=chat.judge, round=room.round, human=chat.pk)
    managing.reveal_results(host=room.host, code=room.code)
    room.phone = host
    return room


def open_report(room, phone=None):
    return words((phone or next(iter(room.phones.values()))).get(f"/rooms/{room.code}/report/"))


def test_a_class_meets_the_artificial_judge_and_only_the_host_gets_advice(clock):
    room = play_game(clock, 20, 3)
    page = open_report(room)
    assert "learned from 36 of this room’s own conversations, and was cross-validated" in page
    assert "The students 50% (24%–76%) Right in 24 of 24 conversations with people, and 0 of 12" in page
    assert (
        "The artificial judge 100% (72%–100%) Right in 24 of 24 conversations with people, and 12 of 12"
        in page
    )
    assert "how well it recognises ELIZA" in page
    assert page.count("The artificial judge said a") == 3
    for command in ("lexicon build", "judge train"):
        assert command not in page
        assert command in open_report(room, room.phone)


def test_in_a_three_party_game_it_makes_one_choice_for_each_pair(clock):
    room = play_game(clock, 24, 1, format="three-party", confederates=1)
    seating.withdraw_seat(seat=room.seats.filter(role="confederate").first())
    result = build_artificial_report(room, list_records(room)).cross_validation
    assert result.artificial == (11, 11, 11, 11, 11)


@pytest.mark.parametrize(("students", "rounds_played", "confederates"), [(10, 3, 2), (9, 5, 4)])
def test_too_few_conversations_or_a_single_group_get_a_plain_sentence(
    clock, students, rounds_played, confederates
):
    page = open_report(play_game(clock, students, rounds_played, confederates=confederates))
    assert "too few conversations" in page
    assert "mindpixel " not in page


def test_a_class_shares_one_fit_until_someone_erases_their_words(clock, monkeypatch):
    room = play_game(clock, 20, 3)
    fits, score = [], held_out.score_held_out
    monkeypatch.setattr(held_out, "score_held_out", lambda *data: fits.append(len(data[0])) or score(*data))
    records = list_records(room)
    make.at_once(20, lambda _: build_artificial_report(room, records))
    open_report(room)
    assert fits == [36]
    seating.withdraw_seat(seat=room.seats.filter(role="confederate").first())
    assert "learned from 33 of" in open_report(room, room.phone)
    assert fits == [36, 33]
