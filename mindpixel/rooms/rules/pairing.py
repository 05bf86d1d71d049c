"""Splitting a class into groups, and choosing who meets whom in a round.

This module knows nothing about the models: a player is any hashable value.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping
from math import ceil
from random import Random
from typing import Generic, NamedTuple, TypeVar

Player = TypeVar("Player", bound=Hashable)


class Shape(NamedTuple):
    """How many students a group has in each role."""

    judges: int
    confederates: int
    relays: int

    @property
    def size(self) -> int:
        return self.judges + self.confederates + self.relays

    def scale_to(self, students: int) -> "Shape":
        """Return the same proportions for this many students, keeping a judge first, then a confederate."""
        full_witnesses = self.confederates + self.relays
        in_proportion = int(students * full_witnesses / self.size + 0.5)
        witnesses = min(max(in_proportion, 1), students - 1)
        confederates = ceil(witnesses * self.confederates / full_witnesses)
        return Shape(students - witnesses, confederates, witnesses - confederates)


class Group(NamedTuple, Generic[Player]):
    """The students of one group, by role. A judge meets only the witnesses of their own group."""

    judges: list[Player]
    confederates: list[Player]
    relays: list[Player]


def form_groups(sections: Mapping[Player, str], full: Shape, rng: Random) -> list[Group[Player]]:
    """Split the players into the fewest groups that hold them all, with sizes as even as possible.

    `sections` gives each player's section of the class. Where it can be done, a group's judges and its
    confederates come from different sections, so that they do not recognise each other.
    """
    waiting = rng.sample(list(sections), len(sections))
    # Nobody is left alone in a group, unless they are the whole class.
    most_groups = max(len(waiting) // 2, 1)
    group_count = min(ceil(len(waiting) / full.size), most_groups)
    shapes = [full.scale_to(len(waiting[index::group_count])) for index in range(group_count)]

    def take(count: int, *, avoid: Collection[str] = ()) -> list[Player]:
        """Take players from the largest sections first, and from those to avoid last."""
        sizes = Counter(sections[player] for player in waiting)
        waiting.sort(
            key=lambda player: (sections[player] in avoid, -sizes[sections[player]], sections[player])
        )
        return [waiting.pop(0) for _ in range(count)]

    groups = []
    for shape in shapes:
        judges = take(shape.judges)
        confederates = take(shape.confederates, avoid={sections[judge] for judge in judges})
        groups.append(Group(judges, confederates, relays=[]))
    # A relay's own section gives nothing away, so the relays are whoever is left.
    for group, shape in zip(groups, shapes, strict=True):
        group.relays.extend(take(shape.relays))
    return groups


def count_rounds_needed(pairs: Collection[tuple[Player, Player]]) -> int:
    """Return the fewest rounds in which all these (judge, witness) pairs can meet."""
    return max(_count_meetings_left(pairs).values(), default=0)


def choose_pairs(pairs: Collection[tuple[Player, Player]], rng: Random) -> dict[Player, Player]:
    """Choose one round from the (judge, witness) pairs that have not met, and return each judge's witness.

    The round includes every player who has the most meetings left. König's theorem says that this is always
    possible, so the game takes `count_rounds_needed` rounds. The rest is left to chance, so that the number
    of a round says nothing about its witness.
    """
    from scipy.optimize import linear_sum_assignment  # This is slow to import, and is needed once a round.

    if not pairs:
        return {}
    meetings_left = _count_meetings_left(pairs)
    most_left = max(meetings_left.values())
    judges = list(dict.fromkeys(judge for judge, _ in pairs))
    witnesses = list(dict.fromkeys(witness for _, witness in pairs))
    # The scale ranks three aims: include the busiest players, then make the most pairs, then follow chance.
    scale = len(judges) + 1
    weights = {}
    for pair in pairs:
        busiest_players = sum(meetings_left[player] == most_left for player in pair)
        weights[pair] = 2 * scale * busiest_players + 1 + rng.random() / scale
    table = [[weights.get((judge, witness), 0) for witness in witnesses] for judge in judges]
    rows, columns = linear_sum_assignment(table, maximize=True)
    return {
        judges[row]: witnesses[column]
        for row, column in zip(rows, columns, strict=True)
        if table[row][column]
    }


def _count_meetings_left(pairs: Collection[tuple[Player, Player]]) -> Counter[Player]:
    return Counter(player for pair in pairs for player in pair)
