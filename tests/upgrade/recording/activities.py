"""Fill a site with rooms and interviews."""

import json
from datetime import datetime

from tests.support.pages import field
from tests.support.services import eventually
from tests.upgrade.sites import Visitor

SCALES = ("emotion", "continuity", "senses", "creativity", "reflection")
OWN_QUESTIONS = "question,answer\nIs ice cold?,yes\nIs ice hot?,no\nIs 水 wet?,yes\nIs sand wet?,no\n"


class Room:
    """A new room that some students have joined."""

    def __init__(self, site, host, activity, students, **form):
        self.site, self.host = site, host
        page = host.post(f"/rooms/new/{activity}/", title=f"A {activity}", **form)
        self.path = page.url.path.removesuffix("host/")
        self.id = site.rows("rooms_room", code=self.path.split("/")[2])[0]["id"]
        self.students = {f"Student {number}": Visitor(site) for number in range(students)}
        for number, (name, student) in enumerate(self.students.items()):
            section = {"section": "AB"[number % 2]} if "sections" in form else {}
            student.post(self.path, name=name, consents="on", **section)

    def seats(self, **wanted):
        return sorted(self.site.rows("rooms_seat", room_id=self.id, **wanted), key=lambda seat: seat["id"])

    def conversations(self, **wanted):
        return self.site.rows("rooms_conversation", room_id=self.id, **wanted)

    def press(self, action, **form):
        self.host.post(f"{self.path}host/", action=action, **form)

    def act(self, seat_id, action, **form):
        student = self.students[self.seats(id=seat_id)[0]["name"]]
        student.post(f"{self.path}seat/{action}/", **form)


def add_class_test(site, host):
    room = Room(site, host, "mist", 4, size=6, sections="A,B")
    for count, student in zip((6, 6, 6, 2), room.students.values(), strict=True):
        for position in range(1, count + 1):
            student.post(
                f"{room.path}seat/answer/", position=position, answer=("yes", "no", "skip")[position % 3]
            )
    room.host.post(f"{room.path}seats/", action="remove", seat_id=room.seats()[2]["id"])
    room.host.post(f"{room.path}seats/", action="hand-back", seat_id=room.seats()[3]["id"])
    room.press("lock")
    room.press("reveal")
    return room


def add_study(site, host):
    upload = {"file": ("own.csv", OWN_QUESTIONS.encode())}
    room = Room(site, host, "study", 4, files=upload, consent="You may stop.", asks_background="on")
    for seat, student in zip(room.seats(), room.students.values(), strict=True):
        answer = "2" if seat["role"] == "rater" else "yes"
        for position in range(1, len(json.loads(seat["order"])) + 1):
            student.post(f"{room.path}seat/answer/", position=position, answer=answer, comment="It depends")
        student.post(f"{room.path}seat/background/", age="18 to 24", computers="Ask someone")
    return room


def start_game(site, host, format, students=4, **form):
    """Start the first round, in which each judge sends a message and each student replies."""
    form = {"minutes": 60, "confederates": 1, "elizas": 1, "relays": 0, "chat_models": 0} | form
    room = Room(site, host, "game", students, format=format, **form)
    room.press("deal")
    _start_round(room, 1)
    return room


def add_finished_games(site, host):
    """Play a game in each format. Return the rooms."""
    rooms = [
        start_game(site, host, "verdict", 5, relays=1, chatbot="A chatbot", topic="food", sections="A,B"),
        *(start_game(site, host, format, 3) for format in ("three-party", "ranking", "unsuspecting")),
    ]
    verdict, three_party, ranking, unsuspecting = rooms
    _wait_for_replies(site)
    ranking.press("end")
    _start_round(ranking, 2)
    _wait_for_replies(site)
    abandoned = verdict.conversations()[0]
    verdict.act(abandoned["judge_id"], "walk-out", conversation_id=abandoned["id"])
    for room in rooms:
        room.press("end")
    for room in (verdict, three_party):
        for conversation in room.conversations(side=0, void_at=None):
            room.act(conversation["judge_id"], "decide", round=1, human=conversation["id"])
    for room in rooms:
        room.press("finish")
    for judge in ranking.seats(role="judge"):
        met = len(ranking.conversations(judge_id=judge["id"]))
        ranking.act(judge["id"], "rank", rank=list(range(met, 0, -1)), people=1)
    for conversation in unsuspecting.conversations():
        unsuspecting.act(conversation["judge_id"], "guess", suspected="no", **{conversation["id"]: "no"})
    for room in (verdict, three_party, ranking):
        room.press("reveal")
    return rooms


def add_game_with_failed_model(site, host):
    room = start_game(site, host, "verdict", 3, elizas=0, chat_models=1)
    eventually(lambda: room.seats(role="model")[0]["fault"])


def add_interviews(site, *, operator, guest, machine):
    """Add interviews by people and machines, and judgments. Return the id of an unfinished one."""
    for text in ("Recall a door.", "Recall a window."):
        operator.post("/interview/prompts/", phase="memory", text=text)
    operator.post("/interview/prompts/", retire=site.rows("interview_prompt")[0]["id"])
    path = guest.post("/interview/", form="short").url.path
    for position in range(1, 6):
        guest.post(path, position=position, opening="yes", text="The snow was cold, and I was glad.")
    guest.post(f"{path}change/", action="offer")
    for taker, form in ((machine, "full"), (Visitor(site), "short")):
        interview = taker.api("interviews", {"form": form, "offer": True, "run": {"model": "made-up"}})
        for position in range(1, 26 if form == "full" else 6):
            answer = None if position == 4 else "No. Fire is hot, and dogs bark."
            taker.api(f"interviews/{interview['id']}/answers", {"position": position, "answer": answer})
    for score in (2, 3, 5):
        judge = Visitor(site)
        while 'name="ticket"' in (page := judge.get("/interview/judge/")).text:
            guess = "human" if score > 2 else "machine"
            judge.post(
                page.url.path, ticket=field(page, "ticket"), guess=guess, **dict.fromkeys(SCALES, score)
            )
    for judge, choice in ((Visitor(site), "skip"), (operator, "flag")):
        judge.post(
            "/interview/judge/", ticket=field(judge.get("/interview/judge/"), "ticket"), **{"pass": choice}
        )
    flagged = site.rows("interview_judgment", flagged=True)[0]["interview_id"]
    operator.post(f"/interview/flags/{flagged}/", action="block")
    unfinished = machine.api("interviews", {"form": "short"})["id"]
    machine.api(f"interviews/{unfinished}/answers", {"position": 1, "answer": "Yes."})
    return unfinished


def _start_round(room, number):
    room.press("start", number=number)
    for conversation in room.conversations(round=number):
        message = {"conversation_id": conversation["id"]}
        room.act(conversation["judge_id"], "say", number=1, text="Is snow cold?", **message)
        if room.seats(id=conversation["witness_id"])[0]["person_id"]:
            room.act(conversation["witness_id"], "say", number=2, text="yes 🙂", **message)


def _wait_for_replies(site):
    """A machine's reply appears only after the time that typing it would take."""

    def is_answered(conversation):
        messages = json.loads(conversation["messages"])
        return len(messages) == 2 and datetime.fromisoformat(messages[1][1]).timestamp() < site.now()

    eventually(lambda: all(map(is_answered, site.rows("rooms_conversation"))))
