"""A player who erases what they wrote takes nothing of anyone else's with them."""

import json

import pytest

from mindpixel.rooms.actions import managing, replying, rounds, seating, verdicts
from mindpixel.rooms.queries.reports.game import build_game_report
from mindpixel.rooms.queries.reports.records import list_records
from mindpixel.upkeep.deleting import delete_person
from tests.support import rooms
from tests.support.pages import field, words

pytestmark = pytest.mark.django_db


def play_game(clock, students=5, *, rounds_played=3, **options):
    """Play a game in which each student's messages hold their seat's id. `room.phone` is the host's."""
    host = rooms.phone()
    room = rooms.game(students, host=host.person, **options)
    room.phone = host
    for _ in range(rounds_played):
        chats = rooms.start(room)
        for chat in chats:
            rooms.say(chat.judge, chat, 1, f"I am seat{chat.judge_id}x")
            if chat.witness.person:
                rooms.say(chat.witness, chat, 2, f"I am seat{chat.witness_id}x")
        replying.send_replies()
        clock.shift(room.minutes * 60)
        room.seats.update(seen_at=chats[0].ends_at)
        for chat in chats:
            verdicts.give_verdict(seat=chat.judge, round=room.round, human=chat.pk)
    return room


def build_report(room):
    return build_game_report(room, list_records(room))


def download(room, name):
    return [
        json.loads(line)
        for line in room.phone.get(f"/rooms/{room.code}/report/{name}").getvalue().splitlines()
    ]


def stored_words(room):
    return str(list(room.conversations.values_list("messages")))


@pytest.mark.parametrize("erase", [seating.withdraw_seat, lambda seat: delete_person(person=seat.person)])
@pytest.mark.parametrize("role", ["confederate", "relay"])
@pytest.mark.parametrize(("format", "students", "rounds_played"), [("verdict", 7, 4), ("three-party", 5, 2)])
def test_a_witness_erases_their_words_and_the_verdicts_stay(
    clock, erase, role, format, students, rounds_played
):
    room = play_game(clock, students, rounds_played=rounds_played, format=format, relays=1, chatbot="Bot")
    managing.reveal_results(host=room.host, code=room.code)
    witness, before = room.seats.filter(role=role).first(), build_report(room)
    chats = {chat.pk: chat for chat in witness.witnessed.all()}
    assert chats
    erase(seat=witness)
    seating.withdraw_seat(seat=witness)

    assert f"seat{witness.pk}x" not in stored_words(room)
    assert build_report(room) == before
    rows = download(room, "verdicts.jsonl")
    assert {row["conversation"] for row in rows if row["erased"]} == set(chats)
    assert all(row["verdict"] and not row["void"] for row in rows)
    assert witness.name not in str(rows)
    assert {row["id"] for row in download(room, "transcripts.jsonl")} == {
        row["conversation"] for row in rows if not row["erased"]
    }
    chat = next(iter(chats.values()))
    messages = [row for row in download(room, "messages.jsonl") if row["conversation"] == chat.pk]
    assert [(row["text"], row["erased"]) for row in messages] == [
        (f"I am seat{chat.judge_id}x", False),
        (None, True),
    ]
    assert "This message was erased" in room.phones[chat.judge_id].get(f"/rooms/{room.code}/report/").text


def test_a_judge_erases_their_verdicts_and_a_programs_echo_but_not_a_classmates_words(clock):
    room = play_game(clock)
    judge = room.seats.filter(role="judge").first()
    page = room.phones[judge.pk].post(f"/rooms/{room.code}/seat/withdraw/", follow=True)
    assert "keeps nothing that you wrote" in words(page)
    assert f"seat{judge.pk}x" not in stored_words(room)
    for chat in judge.judged.all():
        assert chat.texts == ["", f"I am seat{chat.witness_id}x" if chat.witness.person else ""]
        assert chat.called_human is None
    report = build_report(room)
    assert (report.overall.size, report.void, report.undecided) == (6, 3, 0)
    assert [row["void"] for row in download(room, "verdicts.jsonl") if row["erased"]] == ["erased"] * 3


@pytest.mark.parametrize("format", ["ranking", "unsuspecting"])
def test_a_witness_who_erases_while_a_judge_decides_costs_only_that_verdict(clock, format):
    """Only a student can erase, so a verdict on an erased conversation would no longer be blind."""
    room = play_game(clock, format=format)
    rounds.finish_game(host=room.host, code=room.code)
    judge = room.seats.filter(role="judge").first()
    phone, path = room.phones[judge.pk], room.get_absolute_url()
    chats = list(judge.judged.order_by("round"))
    shown = phone.get(path)
    gone = next(chat for chat in chats if chat.witness.person)
    seating.withdraw_seat(seat=gone.witness)
    poll = phone.get(path, {"stage": field(shown, "stage"), "news": ""}, headers={"HX-Request": "true"})
    assert poll.status_code == 204
    assert all(chat.pk in shown.text for chat in chats)
    if format == "ranking":
        form = {"conversation_id": [chat.pk for chat in chats], "rank": [1, 2, 3], "people": 3}
    else:
        form = {"suspected": "no", **{chat.pk: "yes" for chat in chats}}
    for _ in range(2):
        page = phone.post(f"{path}seat/{'rank' if format == 'ranking' else 'guess'}/", form, follow=True)
        assert "That is all" in page.text
    assert [chat.called_human for chat in judge.judged.order_by("round")] == [
        None if chat == gone else True for chat in chats
    ]
    if format == "ranking":
        assert [chat.rank for chat in judge.judged.order_by("round") if chat != gone] == [1, 2]


def test_a_reply_that_never_appeared_does_not_hold_up_the_debrief(clock):
    room = rooms.game(1, format="unsuspecting")
    (chat,) = rooms.start(room)
    rooms.say(chat.judge, chat, 1)
    replying.send_replies()
    rounds.finish_game(host=room.host, code=room.code)
    clock.shift(60)
    assert "Mauldin" in room.phones[chat.judge_id].get(room.get_absolute_url()).text
