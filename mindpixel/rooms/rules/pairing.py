"""Who plays what, and who meets whom. No database: a player is anything hashable."""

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

    def cut_to(self, students: int) -> "Shape":
        """In proportion, keeping first a judge and then a confederate."""
        witnesses = self.confederates + self.relays
        kept = min(max(int(students * witnesses / sum(self) + 0.5), 1), students - 1)
        confederates = ceil(kept * self.confederates / witnesses)
        return Shape(students - kept, confederates, kept - confederates)


class Group(NamedTuple, Generic[Player]):
    judges: list[Player]
    confederates: list[Player]
    relays: list[Player]


def form_groups(sections: Mapping[Player, str], full: Shape, dice: Random) -> list[Group[Player]]:
    """As few groups as hold everyone, even in size. Judges and confederates come from different sections."""
    waiting = dice.sample(list(sections), len(sections))
    # Nobody is left in a group alone, unless they are the whole class.
    count = min(ceil(len(waiting) / sum(full)), max(len(waiting) // 2, 1))
    shapes = [full.cut_to(len(waiting[at::count])) for at in range(count)]

    def take(number: int, *, avoid: Collection[str] = ()) -> list[Player]:
        sizes = Counter(sections[player] for player in waiting)
        waiting.sort(
            key=lambda player: (sections[player] in avoid, -sizes[sections[player]], sections[player])
        )
        return [waiting.pop(0) for _ in range(number)]

    groups = []
    for shape in shapes:
        judges = take(shape.judges)
        groups.append(Group(judges, take(shape.confederates, avoid={sections[one] for one in judges}), []))
    # A relay's own section gives nothing away, so relays are whoever is left.
    for group, shape in zip(groups, shapes, strict=True):
        group.relays.extend(take(shape.relays))
    return groups


def rounds_needed(pairs: Collection[tuple[Player, Player]]) -> int:
    return max(_meetings_left(pairs).values(), default=0)


def match(pairs: Collection[tuple[Player, Player]], dice: Random) -> dict[Player, Player]:
    """One round, chosen from the (judge, witness) pairs that have still to meet.

    It seats everyone who has the most meetings left, which König's theorem says is always possible, so the
    game takes `rounds_needed`. The rest is chance, so that a round's number says nothing about its witness.
    """
    from scipy.optimize import linear_sum_assignment  # slow to import, and needed once a round

    if not pairs:
        return {}
    left, most = _meetings_left(pairs), rounds_needed(pairs)
    judges, witnesses = (list(dict.fromkeys(side)) for side in zip(*pairs, strict=True))
    size = len(judges) + 1
    worth = {
        pair: 2 * size * sum(left[one] == most for one in pair) + 1 + dice.random() / size for pair in pairs
    }
    table = [[worth.get((judge, witness), 0) for witness in witnesses] for judge in judges]
    chosen = zip(*linear_sum_assignment(table, maximize=True), strict=True)
    return {judges[row]: witnesses[column] for row, column in chosen if table[row][column]}


def _meetings_left(pairs: Collection[tuple[Player, Player]]) -> Counter[Player]:
    return Counter(one for pair in pairs for one in pair)
