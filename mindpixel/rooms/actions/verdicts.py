"""A judge's verdicts in each format of the game.

A verdict is ignored unless the judge is being asked for it now, so a repeated tap changes nothing. No refusal
here depends on the kind of witness.
"""

from collections.abc import Mapping, Sequence

from django.db import transaction

from mindpixel.core.errors import Refusal
from mindpixel.rooms.actions import seating
from mindpixel.rooms.models import Seat
from mindpixel.rooms.queries.stages import Stage, get_stage


@transaction.atomic
def give_verdict(*, seat: Seat, round: int, human: str) -> None:
    """Store the verdict on one round of a one-to-one or three-party game.

    `human` is the id of the conversation that the judge believes was with a person. With a single witness it
    may be empty, which means a machine.
    """
    stage = _lock_and_get_stage(seat)
    if stage.name != "verdict" or stage.step != round:
        return
    conversation_ids = [pane.id for pane in stage.panes]
    says_machine = not human and len(conversation_ids) == 1
    if human not in conversation_ids and not says_machine:
        raise Refusal("Choose the witness that you take for the person.")
    _store_verdicts(seat, {conversation_id: conversation_id == human for conversation_id in conversation_ids})


@transaction.atomic
def rank_witnesses(
    *, seat: Seat, ranks: Sequence[int], people: int, conversation_ids: Sequence[str] = ()
) -> None:
    """Store a judge's ranking at the end of a ranking game.

    `ranks` is in the order of `conversation_ids`, or else of meeting, and 1 is the most human. The witnesses
    with the ranks from 1 to `people` are called human. One who has withdrawn since is passed over.
    """
    stage = _lock_and_get_stage(seat)
    if stage.name != "rank":
        return
    asked = [pane.id for pane in stage.panes]
    shown = conversation_ids or asked
    if sorted(ranks) != list(range(1, len(shown) + 1)) or not set(asked) <= set(shown):
        raise Refusal(f"Give each witness a different place, from 1 to {len(shown)}.")
    if not 0 <= people <= len(shown):
        raise Refusal("Say how many of them you take for people.")
    given = dict(zip(shown, ranks, strict=True))
    for rank, conversation_id in enumerate(sorted(asked, key=given.__getitem__), 1):
        seat.judged.filter(pk=conversation_id).update(
            rank=rank, called_human=given[conversation_id] <= people
        )


@transaction.atomic
def guess_partners(*, seat: Seat, human: Mapping[str, bool], suspected: bool) -> None:
    """Store the verdicts on all partners at the end of an unsuspecting test, by conversation id.

    A partner who has withdrawn since the page was shown is passed over.
    """
    stage = _lock_and_get_stage(seat)
    if stage.name != "guess":
        return
    if any(pane.id not in human for pane in stage.panes):
        raise Refusal("Answer for each of your partners.")
    _store_verdicts(seat, {pane.id: human[pane.id] for pane in stage.panes})
    Seat.objects.filter(pk=seat.pk).update(survey={"suspected": suspected})


def _lock_and_get_stage(seat: Seat) -> Stage:
    """Read the stage while holding the room's lock, so that no verdict is stored after the reveal."""
    seat.room = seating.lock_room(seat.room_id)
    return get_stage(seat)


def _store_verdicts(seat: Seat, verdicts: Mapping[str, bool]) -> None:
    for conversation_id, called_human in verdicts.items():
        seat.judged.filter(pk=conversation_id).update(called_human=called_human)
