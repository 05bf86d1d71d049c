import json

import pytest
from django.utils import timezone

from mindpixel.cli.main import main
from mindpixel.core.errors import Refusal
from mindpixel.rooms.actions import creating, managing, replying, rounds, verdicts
from mindpixel.rooms.models import Conversation, Seat
from mindpixel.rooms.queries.reports.game import build_game_report
from mindpixel.rooms.queries.reports.records import list_records
from tests.support import rooms
from tests.support.pages import words

pytestmark = pytest.mark.django_db

# Table 1 of Torrey and others: judges, and how many of them called each confederate and each chatbot human.
PUBLISHED = [
    *((5, "253", "30"), (5, "345", "22"), (5, "343", "22"), (5, "244", "31")),
    *((5, "555", "21"), (5, "553", "22"), (5, "251", "32"), (4, "334", "0")),
]


def build_report(room):
    return build_game_report(room, list_records(room))


def test_the_papers_verdicts_give_the_papers_figures():
    host, now = rooms.phone(), timezone.now()
    room = creating.create_game(
        host=host.person, title="2016", confederates=3, elizas=0, relays=2, chatbot="Cleverbot"
    )
    for group, (size, people, machines) in enumerate(PUBLISHED):
        judges = [Seat.objects.create(room=room, role="judge", group=group) for _ in range(size)]
        cells = [*(("confederate", count) for count in people), *(("relay", count) for count in machines)]
        for number, (role, count) in enumerate(cells, 1):
            witness = Seat.objects.create(room=room, role=role, group=group)
            shared = {
                "room": room,
                "round": number,
                "ends_at": now,
                "messages": [["hi", now.isoformat()]] * 2,
            }
            Conversation.objects.bulk_create(
                Conversation(**shared, judge=judge, witness=witness, called_human=place < int(count))
                for place, judge in enumerate(judges)
            )
    report = build_report(room)
    assert report.accuracy == [("On people", 88, 117), ("On machines", 47, 74), ("Overall", 135, 191)]
    assert report.table.columns == ["Confederate 1", "Confederate 2", "Confederate 3", "Relay 1", "Relay 2"]
    assert sorted(cell.correct for cell in report.table.rows["A"][:3]) == [2, 3, 5]
    assert report.table.rows["H"][4] is None
    page = words(host.get(f"/rooms/{room.code}/report/"))
    assert "Overall 71% (135 of 191; 64%–77%)" in page
    assert "too close to call" in page
    assert "Cleverbot 36% (27 of 74" in page


def test_a_three_party_choice_counts_once_and_the_person_is_on_either_side(clock):
    room = rooms.game(40, format="three-party", confederates=1)
    people = [chat for chat in rooms.play(room, clock) if chat.witness.role == "confederate"]
    assert {chat.side for chat in people} == {0, 1}
    with pytest.raises(Refusal, match="Choose the witness"):
        verdicts.give_verdict(seat=people[0].judge, round=1, human="")
    for chat in people:
        verdicts.give_verdict(seat=chat.judge, round=1, human=chat.pk)
        verdicts.give_verdict(seat=chat.judge, round=1, human=chat.judge.judged.exclude(pk=chat.pk).get().pk)
    report = build_report(room)
    assert [share[1:] for share in report.accuracy] == [(20, 20)] * 3
    assert report.criterion == "missed"


def test_the_best_mean_rank_wins_and_the_line_gives_the_verdicts(clock):
    room = rooms.game(5, format="ranking", confederates=1, relays=1, chatbot="Bot")
    for _ in range(3):
        rooms.play(room, clock)
    judges = list(room.seats.filter(role="judge"))
    assert rooms.stage(judges[0]).name == "waiting"
    rounds.finish_game(host=room.host, code=room.code)
    with pytest.raises(Refusal, match="different place"):
        verdicts.rank_witnesses(seat=judges[0], ranks=[1, 1, 2], people=1)
    orders = (
        ["confederate", "relay", "eliza"],
        ["relay", "confederate", "eliza"],
        ["confederate", "eliza", "relay"],
    )
    for judge, order in zip(judges, orders, strict=True):
        ranks = [order.index(chat.witness.role) + 1 for chat in judge.judged.order_by("round")]
        room.phones[judge.pk].post(f"/rooms/{room.code}/seat/rank/", {"rank": ranks, "people": 1})
    report = build_report(room)
    assert [(row.label, round(row.mean, 2)) for row in report.ranking] == [
        *(("Group A, confederate 1", 1.33), ("Bot", 2), ("ELIZA", 2.67))
    ]
    assert report.winners == ["Bot"]
    assert report.accuracy[:2] == [
        ("On people", 2, 3),
        ("On machines", 5, 6),
    ]


def test_transcripts_carry_no_names_and_a_student_reads_only_their_own(clock):
    host = rooms.phone()
    room = rooms.game(5, host=host.person)
    chats = rooms.play(room, clock)
    for chat in chats:
        verdicts.give_verdict(seat=chat.judge, round=1, human=chat.pk)
    silent = rooms.start(room)
    managing.reveal_results(host=room.host, code=room.code)
    assert build_report(room).void == len(silent)
    content = b"".join(host.get(f"/rooms/{room.code}/report/transcripts.jsonl").streaming_content)
    lines = [json.loads(line) for line in content.splitlines()]
    assert sorted((line["witness"], line["agent"], *line["verdicts"]) for line in lines) == [
        *(("human", None, "human"), ("human", None, "human"), ("machine", "ELIZA", "human"))
    ]
    assert lines[0]["turns"][0] == {"role": "judge", "text": "hello"}
    assert len({line["group"] for line in lines}) == 1
    assert b"Student" not in content
    assert room.code.encode() not in content
    assert (
        room.phones[chats[0].judge_id].get(f"/rooms/{room.code}/report/").text.count('class="transcript"')
        == 2
    )
    for name in ("verdicts.csv", "messages.xlsx"):
        assert host.get(f"/rooms/{room.code}/report/{name}").status_code == 200


@pytest.mark.parametrize(("format", "students", "right"), [("verdict", 12, 4), ("three-party", 16, 8)])
def test_the_artificial_judge_learns_from_an_export_and_scores_only_what_is_new(
    clock, site_home, format, students, right
):
    def played(greeting):
        host = rooms.phone()
        room = rooms.game(students, host=host.person, format=format, confederates=1)
        for number, chat in enumerate(chats := rooms.start(room)):
            rooms.say(chat.judge, chat, 1, f"{greeting} {'!' * number}")
            if chat.witness.person:
                rooms.say(chat.witness, chat, 2, "ZZZ. QQQ. ZZZ.")
        replying.send_replies()
        clock.shift(7 * 60)
        for chat in chats:
            if chat.witness.person or format == "verdict":
                verdicts.give_verdict(seat=chat.judge, round=1, human=chat.pk)
        return lambda page="": host.get(f"/rooms/{room.code}/report/{page}")

    first = played("Good morning")
    assert all(advice in first().text for advice in ("lexicon build", "judge train", "Overall"))
    (site_home / "monday.jsonl").write_bytes(b"".join(first("transcripts.jsonl").streaming_content))
    main(["judge", "train", str(site_home / "monday.jsonl")])
    (site_home / "corpus.txt").write_text(
        "Good evening friend. ZZZ sleeps at evening.\n\nQQQ hey hello hi going.\n\n" * 9
    )
    main(["lexicon", "build", str(site_home / "corpus.txt")])
    assert "are not scored" in words(first())
    assert "The artificial judge gives" not in first().text
    page = words(played("Good evening")())
    assert "trained on monday.jsonl" in page
    assert "Mean LSA cosine" in page
    assert "lexicon build" not in page
    assert "The artificial judge 100% (8 of 8" in page
    assert f"The students {right / 8:.0%} ({right} of 8" in page
