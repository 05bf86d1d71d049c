"""A file's votes as arrays."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mindpixel.files.rows import Rejected
from mindpixel.files.votes import VoteRow


@dataclass(frozen=True)
class Crowd:
    """Each vote is a code for its item, voter and answer; the dictionaries give the codes by name."""

    item_codes: dict[str, int]
    voter_codes: dict[str, int]
    answer_codes: dict[str, int]
    items: NDArray[np.intc]
    voters: NDArray[np.intc]
    answers: NDArray[np.intc]
    rejected: list[Rejected]
    left_out: int
    repeats: int

    def counts(self) -> NDArray[np.int64]:
        """Votes by item and answer."""
        shape = len(self.item_codes), len(self.answer_codes)
        cells = self.items.astype(np.int64) * shape[1] + self.answers
        return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def gather(rows: Iterable[VoteRow | Rejected]) -> Crowd:
    """Unsure and uncounted votes are left out, and only a voter's first vote on an item is kept."""
    items: dict[str, int] = {}
    voters: dict[str, int] = {}
    answers: dict[str, int] = {}
    codes, rejected, left_out = array("i"), [], 0
    for row in rows:
        if isinstance(row, Rejected):
            rejected.append(row)
            continue
        item = items.setdefault(row.item, len(items))
        if row.counted and row.answer != "unsure":
            codes.extend(
                (
                    item,
                    voters.setdefault(row.voter, len(voters)),
                    answers.setdefault(row.answer, len(answers)),
                )
            )
        else:
            left_out += 1
    table = np.array(codes, np.intc).reshape(-1, 3)
    _, first = np.unique(table[:, 0].astype(np.int64) * len(voters) + table[:, 1], return_index=True)
    item_of, voter_of, answer_of = table[np.sort(first)].T
    return Crowd(
        items, voters, answers, item_of, voter_of, answer_of, rejected, left_out, len(table) - len(first)
    )
