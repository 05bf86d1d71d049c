"""Judge the conversations of one game with no trained judge, by learning from the game's other players.

The result shows how well the judge recognises these machines when it meets new people. It says nothing about
other machines, because the same program plays the machine's seat in every fold.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mindpixel.core.scoring import wilson
from mindpixel.judge.conversations import HUMAN, Conversation
from mindpixel.judge.folds import count_groups_of_rarer_kind, number_linked_rows

MIN_CONVERSATIONS = 20
MIN_GROUPS = 2
# Only the start of a longer conversation is read, which bounds the time that a fit takes.
MAX_TURNS = 40


class Call(NamedTuple):
    """A verdict on one conversation, with the truth."""

    witness: Hashable
    is_human: bool
    called_human: bool


class BalancedAccuracy(NamedTuple):
    """The mean of the shares of right verdicts on people and on machines. Any way of guessing scores 50%."""

    right_on_people: int
    people: int
    right_on_machines: int
    machines: int
    # The number of independent verdicts that the interval assumes.
    effective_size: int

    @property
    def score(self) -> float:
        return (self.right_on_people / self.people + self.right_on_machines / self.machines) / 2

    @property
    def interval(self) -> tuple[float, float]:
        # Wilson's formula does not need a whole number of right verdicts.
        return wilson(self.score * self.effective_size, self.effective_size)


def score_held_out(
    conversations: Sequence[Conversation], players: Sequence[tuple[Hashable, Hashable]]
) -> list[float] | None:
    """Return each conversation's log-odds of a human, or None if there is too little data.

    `players` gives each one's judge and witness. Its score comes from a regression that read no conversation
    of either. The regression weighs people and machines equally, so a score above 0 means a human.
    """
    if len(conversations) < MIN_CONVERSATIONS:
        return None
    groups = number_linked_rows(players)
    is_human = np.array([conversation.witness == HUMAN for conversation in conversations])
    if count_groups_of_rarer_kind(groups, is_human) < MIN_GROUPS:
        return None
    # These load scikit-learn, which is slow to import and which most processes never need.
    from mindpixel.judge.fitting import predict_held_out
    from mindpixel.judge.training import build_training_data

    openings = [replace(conversation, turns=conversation.turns[:MAX_TURNS]) for conversation in conversations]
    data, _ = build_training_data(openings, None)
    return list(map(float, predict_held_out(replace(data, groups=groups))))


def measure_balanced_accuracy(calls: Sequence[Call], *, side_by_side: bool) -> BalancedAccuracy | None:
    """Return the balanced accuracy of the calls, or None unless they include both a person and a machine.

    A witness who fools the judge once tends to do so every time, so the interval counts each witness once.
    With `side_by_side`, one choice was the verdict on both a person and a machine, and also counts once.
    """
    on_people = [call for call in calls if call.is_human]
    on_machines = [call for call in calls if not call.is_human]
    if not on_people or not on_machines:
        return None
    people, machines = (len({call.witness for call in kind}) for kind in (on_people, on_machines))
    # The mean of two shares varies as much as one share of this size does.
    size = 4 * people * machines // (people + machines)
    return BalancedAccuracy(
        right_on_people=sum(call.called_human for call in on_people),
        people=len(on_people),
        right_on_machines=sum(not call.called_human for call in on_machines),
        machines=len(on_machines),
        effective_size=min(people, machines) if side_by_side else size,
    )
