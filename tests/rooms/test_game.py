"""Playing: rounds, turns, latecomers, and what a judge may not learn."""

import re
import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from mindpixel.core.errors import Refusal
from mindpixel.rooms.actions import chatting, creating, replying, rounds, seating
from mindpixel.rooms.models import MACHINES
from mindpixel.rooms.queries.progress import get_progress
from mindpixel.rooms.rules.meetings import group_into_meetings
from tests.machines import mocks
from tests.support import make, rooms
from tests.support.pages import field, words

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}


def play_out(room, clock):
    while get_progress(room).can_start:
        rooms.play(room, clock)


def met(room):
    return sorted(room.conversations.values_list("judge", "witness"))


@pytest.mark.parametrize(
    ("students", "format", "expected_rounds"), [(23, "verdict", 5), (14, "three-party", 3), (1, "verdict", 1)]
)
def test_each_judge_meets_each_witness_of_the_group_once(clock, students, format, expected_rounds):
    room = rooms.game(students, format=format, confederates=3, relays=1, chatbot="Bot")
    play_out(room, clock)
    seats = list(room.seats.all())
    assert room.round == expected_rounds
    assert met(room) == sorted(
        (judge.pk, witness.pk)
        for judge in seats
        for witness in seats
        if judge.role == "judge" != witness.role and judge.group == witness.group
    )
    assert len(set(room.conversations.values_list("witness", "round"))) == len(met(room))
    if format == "three-party":
        meetings = group_into_meetings(room.conversations.all())
        assert {
            sum(chat.witness.role in MACHINES for chat in meeting.conversations) for meeting in meetings
        } == {1}


def test_a_latecomer_replaces_a_dropout_and_the_game_goes_on(clock):
    room = rooms.game(5)
    rooms.play(room, clock)
    gone, asleep = room.seats.filter(role="confederate")
    seating.remove_seat(host=room.host, code=room.code, seat_id=gone.pk)
    room.seats.filter(pk=asleep.pk).update(seen_at=asleep.seen_at - timedelta(minutes=5))
    (late,) = rooms.join(room)
    witnesses = {chat.witness for chat in rooms.play(room, clock)}
    assert late in witnesses
    assert not witnesses & {gone, asleep}
    assert "You sit out round 2" in room.phones[asleep.pk].get(room.get_absolute_url()).text
    play_out(room, clock)
    assert (late.witnessed.count(), asleep.witnessed.count(), gone.witnessed.count()) == (3, 3, 1)
    assert len(set(met(room))) == len(met(room))


def test_turns_alternate_a_resent_message_is_kept_once_and_the_server_keeps_time(clock):
    room = rooms.game(2)
    while (chat := rooms.start(room)[0]).witness.role != "confederate":
        rounds.end_round(host=room.host, code=room.code)
    rounds.start_round(host=room.host, code=room.code, number=room.round)
    for seat, number in ((chat.witness, 1), (chat.judge, 2)):
        with pytest.raises(Refusal, match="not your turn"):
            rooms.say(seat, chat, number)
    for seat, number in ((chat.judge, 1), (chat.judge, 1), (chat.witness, 2), (chat.judge, 1)):
        rooms.say(seat, chat, number, f"line\n{number}\0")
    assert rooms.stage(chat.judge).panes[0].lines == [(True, "line 1"), (False, "line 2")]
    clock.shift(7 * 60)
    with pytest.raises(Refusal, match="has ended"):
        rooms.say(chat.judge, chat, 3)
    assert rooms.stage(chat.judge).name == "verdict"
    rounds.extend_round(host=room.host, code=room.code)
    assert rooms.stage(chat.judge).seconds_left == 60
    rooms.say(chat.judge, chat, 3)


def test_a_program_is_paced_like_typing_and_is_not_heard_after_the_bell(clock):
    room = rooms.game(1)
    (chat,) = rooms.start(room)
    rooms.say(chat.judge, chat, 1, "Are you a robot?")
    for _ in range(2):
        replying.send_replies()
    clock.shift(6)
    assert len(rooms.stage(chat.judge).panes[0].lines) == 1
    clock.shift(20)
    assert len(rooms.stage(chat.judge).panes[0].lines) == 2
    rooms.say(chat.judge, chat, 3)
    replying.send_replies()
    rounds.end_round(host=room.host, code=room.code)
    clock.shift(60)
    assert len(rooms.stage(chat.judge).panes[0].lines) == 3


def test_a_lost_relay_is_replaced_and_what_it_pastes_is_paced_and_cut(clock):
    room = rooms.game(4, confederates=1, elizas=0, relays=1, chatbot="Bot")
    seating.remove_seat(host=room.host, code=room.code, seat_id=room.seats.get(role="relay").pk)
    (late,) = rooms.join(room)
    chat = next(chat for chat in rooms.start(room) if chat.witness == late)
    rooms.say(chat.judge, chat, 1)
    for _ in range(2):
        rooms.say(chat.witness, chat, 2, "One sentence. " * 30)
    clock.shift(50)
    assert [len(rooms.stage(seat).panes[0].lines) for seat in (chat.judge, late)] == [1, 2]
    clock.shift(60)
    assert rooms.stage(chat.judge).panes[0].lines[1] == (False, ("One sentence. " * 21).strip())


@pytest.fixture
def model(settings):
    with mocks.Chat() as server:
        settings.WITNESS_URL, settings.WITNESS_MODEL, settings.WITNESS_KEY = (
            server.url,
            "tiny-llm",
            "sk-0123456789",
        )
        yield server


def send_replies():
    for thread in replying.send_replies():
        thread.join()


@pytest.mark.django_db(transaction=True)
def test_nothing_that_a_judge_receives_depends_on_the_kind_of_witness(clock, model, monkeypatch):
    """One judge of each kind of witness goes through the same steps, and all they get is compared."""
    monkeypatch.setattr("mindpixel.machines.eliza.choose_reply", lambda *_, **__: "same words")
    model.script = [mocks.completion("<think>I am a model</think>same\nwords")]
    room = rooms.game(6, confederates=1, elizas=1, chat_models=1, relays=1, chatbot="Cleverbot", topic="tea")
    chats, path = rooms.start(room), room.get_absolute_url()
    assert {chat.witness.role for chat in chats} == {"confederate", "relay", "eliza", "model"}
    received = {chat.pk: [] for chat in chats}

    def everyone(action=None, **form):
        for chat in chats:
            phone = room.phones[chat.judge_id]
            sent = {"conversation_id": chat.pk, "stage": field(phone.get(path), "stage"), **form}
            replies = [phone.post(f"{path}seat/{action}/", sent, headers=HTMX)] if action else []
            replies += [phone.get(path), phone.get(path, sent, headers=HTMX), phone.get(f"{path}report/")]
            for reply in replies:
                text = reply.text.replace(chat.pk, "ID").replace(chat.judge.name, "NAME")
                # The name of the owner of drafts differs from person to person, as their cookie does.
                text = re.sub(r'data-owner="\w+"', "", text)
                received[chat.pk].append(
                    (reply.status_code, sorted(reply.headers), re.sub(r"\w{64}", "", text))
                )

    everyone("say", number=1, text="hello")
    send_replies()
    everyone("say", number=2, text="anyone?")
    everyone("say", number=3, text="anyone?")
    clock.shift(30)
    for chat in chats:
        if chat.witness.person:
            rooms.say(chat.witness, chat, 2, "same words")
    everyone()
    clock.shift(7 * 60)
    everyone("say", number=3, text="too late")
    everyone("decide", round=1, human="")
    first, *others = received.values()
    assert "same words" in str(first)
    assert all(other == first for other in others)
    (asked,) = model.requests
    assert asked.authorization == "Bearer sk-0123456789"
    assert "topic: tea" in asked.body["messages"][0]["content"]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    "failure", [mocks.failure(401, "no"), mocks.completion("")], ids=["refused", "empty"]
)
def test_a_failing_machine_looks_like_a_walk_out_and_stalls_nobody(clock, model, failure):
    model.script, host = [failure], rooms.phone()
    room = rooms.game(4, host=host.person, confederates=1, elizas=1, chat_models=1)
    chats = {chat.witness.role: chat for chat in rooms.start(room)}
    for chat in chats.values():
        rooms.say(chat.judge, chat, 1)
    send_replies()
    assert rooms.stage(chats["model"].judge).name == "chat"
    chatting.walk_out(seat=chats["confederate"].witness, conversation_id=chats["confederate"].pk)
    clock.shift(20)
    assert rooms.stage(chats["model"].judge) == rooms.stage(chats["confederate"].judge)
    assert rooms.stage(chats["model"].judge).outcome == "void"
    assert len(rooms.stage(chats["eliza"].judge).panes[0].lines) == 2
    seats = host.get(f"/rooms/{room.code}/seats/").text
    assert "It failed" in seats
    assert "1 sent to tiny-llm" in seats


@pytest.mark.django_db(transaction=True)
def test_a_reply_that_a_dead_worker_claimed_is_asked_for_again(clock, model, monkeypatch):
    model.script = [mocks.completion("<think>Hm", "length"), mocks.completion("One sentence. " * 30)]
    (chat,) = rooms.start(rooms.game(1, elizas=0, chat_models=1))
    rooms.say(chat.judge, chat, 1)
    with monkeypatch.context() as dying:
        dying.setattr(replying, "_ask_model", lambda conversation: None)
        send_replies()
    assert not replying.send_replies()
    clock.shift(replying.LEASE)
    send_replies()
    clock.shift(120)
    assert [request.body["max_tokens"] for request in model.requests] == [120, 2048]
    assert rooms.stage(chat.judge).panes[0].lines[1] == (False, ("One sentence. " * 21).strip())


@pytest.mark.django_db(transaction=True)
def test_a_slow_reply_keeps_its_claim_and_is_asked_for_once(clock, model, monkeypatch):
    monkeypatch.setattr(replying, "SECONDS_BETWEEN_RENEWALS", 0.01)
    (chat,) = rooms.start(rooms.game(1, elizas=0, chat_models=1))
    rooms.say(chat.judge, chat, 1)
    renewed, claim = threading.Event(), replying._claim

    def claim_and_tell(conversation):
        claimed = claim(conversation)
        if conversation.reply_owed_at > first_lease_ends:
            monkeypatch.setattr(replying, "SECONDS_BETWEEN_RENEWALS", 60)
            renewed.set()
        return claimed

    first_lease_ends, may_answer = timezone.now() + replying.LEASE, threading.Event()
    monkeypatch.setattr(replying, "_claim", claim_and_tell)
    model.respond = lambda request: may_answer.wait(60) and mocks.completion("At last.")
    (thread,) = replying.send_replies()
    clock.shift(replying.LEASE)
    assert renewed.wait(60)
    assert not replying.send_replies()
    may_answer.set()
    thread.join()
    chat.refresh_from_db()
    assert (chat.texts[1], chat.reply_owed_at, len(model.requests)) == ("At last.", None, 1)


@pytest.mark.django_db(transaction=True)
def test_a_worker_that_fails_after_another_has_replied_ends_nothing(clock, model):
    model.script = [mocks.completion("Hello."), mocks.failure(401, "no")]
    (chat,) = rooms.start(rooms.game(1, elizas=0, chat_models=1))
    rooms.say(chat.judge, chat, 1)
    chat.refresh_from_db()
    send_replies()
    replying._send_reply(chat)
    clock.shift(30)
    assert (len(model.requests), rooms.stage(chat.judge).name) == (2, "chat")


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("failure", "advice"),
    [
        (mocks.failure(401, "Bad key sk-0123456789"), "set MINDPIXEL_WITNESS_KEY"),
        (mocks.failure(404, "No such model"), "check MINDPIXEL_WITNESS_URL and MINDPIXEL_WITNESS_MODEL"),
        (mocks.failure(503, "Busy with sk-0123456789"), "too busy"),
    ],
)
def test_a_failure_gets_the_advice_for_rooms_until_the_model_works(
    clock, model, monkeypatch, failure, advice
):
    monkeypatch.setattr("mindpixel.machines.transport.pause", lambda seconds, stop: None)
    model.respond, host = lambda request: failure, rooms.phone()
    room = rooms.game(3, host=host.person, confederates=1, elizas=0, chat_models=1)

    def ask_the_model():
        chat = next(chat for chat in rooms.start(room) if chat.witness.role == "model")
        rooms.say(chat.judge, chat, 1)
        send_replies()
        rounds.end_round(host=room.host, code=room.code)
        return words(host.get(f"/rooms/{room.code}/seats/"))

    seats = ask_the_model()
    assert advice in seats
    assert not re.search("OPENAI|--[a-z]|sk-0123", seats)
    model.respond = lambda request: mocks.completion("Hello.")
    assert "It failed" not in ask_the_model()


@pytest.mark.django_db(transaction=True)
def test_the_live_view_shows_a_failure_just_as_it_shows_a_walk_out(clock, model):
    model.script, host, screens = [mocks.failure(401, "no")], rooms.phone(), []
    for role in ("model", "confederate"):
        room = rooms.game(3, host=host.person, confederates=1, elizas=0, chat_models=1)
        chat = next(chat for chat in rooms.start(room) if chat.witness.role == role)
        rooms.say(chat.judge, chat, 1)
        send_replies()
        assert "failed" not in host.get(f"/rooms/{room.code}/host/").text
        clock.shift(20)
        if role == "confederate":
            chatting.walk_out(seat=chat.witness, conversation_id=chat.pk)
        screens.append(re.sub(r"Student \d", "", words(host.get(f"/rooms/{room.code}/host/", headers=HTMX))))
        assert "(cut short)" in host.get(f"/rooms/{room.code}/seats/").text
    assert "1 chat of round 1 failed" in screens[0]
    assert screens[0] == screens[1]


def test_only_the_operator_gives_out_the_chat_model(settings, public_site):
    settings.WITNESS_URL, settings.WITNESS_HOSTS = "http://127.0.0.1:1", ["teacher"]
    assert creating.create_game(host=make.account("teacher"), title="T", chat_models=1).chat_models == 1
    for host in (make.guest(), make.account("stranger")):
        with pytest.raises(Refusal, match="operator"):
            creating.create_game(host=host, title="T", chat_models=1)


def test_unsuspecting_players_hear_of_machines_only_afterwards(clock):
    host = rooms.phone()
    room = rooms.game(5, host=host.person, format="unsuspecting")
    path = room.get_absolute_url()

    def screens():
        return [
            *(phone.get(path) for phone in (*room.phones.values(), rooms.phone())),
            host.get(f"{path}host/"),
        ]

    pages = screens()
    chats = rooms.start(room)
    pages += screens()
    rounds.end_round(host=room.host, code=room.code)
    play_out(room, clock)
    pages += screens()
    telling = re.compile("machine|program|turing|judge|witness|confederate|eliza|suspect|imitation", re.I)
    assert [telling.findall(re.sub(r"\w{64}", "", page.text)) for page in pages] == [[]] * len(pages)

    rounds.finish_game(host=room.host, code=room.code)
    judge, phone = chats[0].judge, room.phones[chats[0].judge_id]
    answers = {pane.id: "yes" for pane in rooms.stage(judge).panes}
    assert len(answers) == 2
    assert phone.post(f"{path}seat/guess/", {"suspected": "no"}).status_code == 400
    phone.post(f"{path}seat/guess/", {**answers, "suspected": "no"})
    assert not any("Mauldin" in phone.get(path).text for phone in room.phones.values())
    for other in chats[1:]:
        seating.remove_seat(host=room.host, code=room.code, seat_id=other.judge_id)
    assert all("Mauldin" in phone.get(path).text for phone in room.phones.values())
    assert "0 of 1 had suspected" in words(host.get(f"{path}report/"))
