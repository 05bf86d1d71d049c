"""Rooms and their students, made through the real actions."""

from datetime import timedelta

from django.test import Client

from mindpixel.core.batteries import Mindpixel
from mindpixel.people.actions import guests
from mindpixel.people.queries import guests as guests_queries
from mindpixel.people.rules import tokens
from mindpixel.rooms.actions import chatting, hosting, replying, rounds, seating
from mindpixel.rooms.models import PROGRAMS, Seat
from mindpixel.rooms.queries import stages
from mindpixel.web.visitors import GUEST_COOKIE
from tests.support import make

ITEMS = [Mindpixel(f"Is {n} even?", n % 2 == 0, "number", "en", "imported") for n in range(10)]


def phone():
    """A guest with their own browser."""
    client, token = Client(), tokens.new_token()
    client.cookies[GUEST_COOKIE] = token
    client.person = guests.get_or_create_guest(guests_queries.get_guest(token))
    return client


def join(room, count=1, **fields):
    seats = []
    for _ in range(count):
        client, name = phone(), f"Student {room.seats.count() + 1}"
        seats.append(
            seating.join_room(person=client.person, code=room.code, name=name, consents=True, **fields)
        )
        seats[-1].phone = client
    return seats


def game(students, *, host=None, **options):
    """With its roles dealt. `room.phones` has each seat's browser."""
    room = hosting.make_game(host=host or make.guest(), title="Tuesday", **options)
    room.phones = {seat.pk: seat.phone for seat in join(room, students)}
    rounds.deal_roles(host=room.host, code=room.code)
    return room


def start(room):
    """Returns the round's conversations."""
    room.refresh_from_db()
    rounds.start_round(host=room.host, code=room.code, number=room.round + 1)
    room.refresh_from_db()
    return list(room.conversations.filter(round=room.round).order_by("judge", "side"))


def say(seat, conversation, number, text="hello"):
    chatting.say(seat=seat, conversation_id=conversation.pk, number=number, text=text)


def play(room, clock):
    """One round, in which every witness answers once. Returns its conversations."""
    conversations = start(room)
    for conversation in conversations:
        say(conversation.judge, conversation, 1)
        if conversation.witness.role not in PROGRAMS:
            say(conversation.witness, conversation, 2, "hi there")
    replying.send_replies()
    here = [seat for seat in room.seats.all() if seat.present]
    clock.shift(timedelta(minutes=room.minutes))
    for seat in here:
        seating.note_presence(seat)
    return conversations


def stage(seat):
    return stages.current(Seat.objects.get(pk=seat.pk))
