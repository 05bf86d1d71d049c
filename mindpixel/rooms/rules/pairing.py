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

    @property
    def min_size(self) -> int:
        """The fewest students who can fill every witness's role, and leave one judge."""
        return 1 + self.confederates + self.relays

    def fit_to(self, students: int) -> "Shape":
        """Return the roles for a group of this many students: all the witnesses, and the rest as judges.

        A group that is too small for that keeps one judge, and then takes confederates and relays in turn.
        """
        witnesses = min(students, self.min_size) - 1
        confederates = min(self.confederates, max(ceil(witnesses / 2), witnesses - self.relays))
        return Shape(students - witnesses, confederates, witnesses - confederates)


class Group(NamedTuple, Generic[Player]):
    """The students of one group, by role. A judge meets only the witnesses of their own group."""

    judges: list[Player]
    confederates: list[Player]
    relays: list[Player]


def form_groups(sections: Mapping[Player, str], full: Shape, rng: Random) -> list[Group[Player]]:
    """Split the players into groups that each have the witnesses of `full`, with sizes as even as possible.

    `sections` gives each player's section of the class. Where it can be done, a group's judges and its
    confederates come from different sections, so that they do not recognise each other.
    """
    waiting = rng.sample(list(sections), len(sections))
    group_count = _choose_group_count(len(waiting), full)
    shapes = [full.fit_to(len(waiting[index::group_count])) for index in range(group_count)]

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


def _choose_group_count(students: int, full: Shape) -> int:
    """Return the number of groups that gives the most conversations a round, and then the fewest rounds.

    With too many groups the witnesses wait for a judge, and with too few the judges wait for a witness.
    """
    if students < full.min_size:
        return min(students, 1)

    def rate(group_count: int) -> tuple[float, int]:
        judges = students - group_count * (full.confederates + full.relays)
        rounds = max(full.judges, ceil(judges / group_count))
        return judges / rounds, -rounds

    return max(range(1, students // full.min_size + 1), key=rate)


def _count_meetings_left(pairs: Collection[tuple[Player, Player]]) -> Counter[Player]:
    return Counter(player for pair in pairs for player in pair)
