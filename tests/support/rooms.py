"""Rooms and their students, made through the real actions."""

from datetime import timedelta

from django.test import Client

from mindpixel.core.batteries import Mindpixel
from mindpixel.people.actions import guests
from mindpixel.people.queries.guests import get_guest
from mindpixel.people.rules import tokens
from mindpixel.rooms.actions import chatting, creating, replying, roles, rounds, seating
from mindpixel.rooms.models import PROGRAMS, Seat
from mindpixel.rooms.queries.stages import get_stage
from mindpixel.web.visitors import GUEST_COOKIE
from tests.support import make

ITEMS = [Mindpixel(f"Is {n} even?", n % 2 == 0, "number", "en", "imported") for n in range(10)]


def phone():
    """Return a test client for a new guest, who is its `person`."""
    client, token = Client(), tokens.new_token()
    client.cookies[GUEST_COOKIE] = token
    client.person = guests.get_or_create_guest(get_guest(token))
    return client


def join(room, count=1, **fields):
    """Seat new students and return their seats. Each seat's `phone` is that student's test client."""
    seats = []
    for _ in range(count):
        client, name = phone(), f"Student {room.seats.count() + 1}"
        seat = seating.join_room(person=client.person, code=room.code, name=name, consents=True, **fields)
        seat.phone = client
        seats.append(seat)
    return seats


def game(students, *, host=None, **options):
    """Return a game whose roles have been dealt. `room.phones` has each student's test client, by seat id."""
    room = creating.create_game(host=host or make.guest(), title="Tuesday", **options)
    room.phones = {seat.pk: seat.phone for seat in join(room, students)}
    roles.deal_roles(host=room.host, code=room.code)
    return room


def start(room):
    """Start the next round, and return its conversations."""
    room.refresh_from_db()
    rounds.start_round(host=room.host, code=room.code, number=room.round + 1)
    room.refresh_from_db()
    return list(room.conversations.filter(round=room.round).order_by("judge", "side"))


def say(seat, conversation, number, text="hello"):
    chatting.send_message(seat=seat, conversation_id=conversation.pk, number=number, text=text)


def play(room, clock):
    """Play one round in which every witness answers once, and return its conversations."""
    conversations = start(room)
    for conversation in conversations:
        say(conversation.judge, conversation, 1)
        if conversation.witness.role not in PROGRAMS:
            say(conversation.witness, conversation, 2, "hi there")
    replying.send_replies()
    present = [seat for seat in room.seats.all() if seat.present]
    clock.shift(timedelta(minutes=room.minutes))
    for seat in present:
        seating.record_presence(seat)
    return conversations


def stage(seat):
    return get_stage(Seat.objects.get(pk=seat.pk))
