"""Splitting conversations so that a judge is never tested on a group that it learned from."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from mindpixel.judge.conversations import Conversation

FOLDS = 5

Flags = NDArray[np.bool_]
Codes = NDArray[np.intp]


def group_codes(conversations: Sequence[Conversation]) -> Codes:
    """A number for each conversation's group. Groups that hold the same conversation are one."""
    firsts: dict[str | bytes, int] = {}
    links = [
        (row, firsts.setdefault(key, row))
        for row, conversation in enumerate(conversations)
        for key in (conversation.group, conversation.fingerprint())
    ]
    size = len(conversations)
    graph = sparse.coo_array((np.ones(len(links)), np.reshape(links, (-1, 2)).T), shape=(size, size))
    return connected_components(graph, directed=False)[1].astype(np.intp)


def fewest_groups(groups: Codes, human: Flags) -> int:
    """How many groups hold the kind of witness that is in fewer of them."""
    return min(len(set(groups[human])), len(set(groups[~human])))


def held_out(groups: Codes, human: Flags, seed: int = 0) -> Iterator[Flags]:
    """Each fold's conversations. If both kinds are in two groups, every fold leaves some of both."""
    codes = np.unique(groups, return_inverse=True)[1]
    lean = np.sign(np.bincount(codes, human)) - np.sign(np.bincount(codes, ~human))
    # Groups of machines, then mixed ones, then those of humans, dealt round like cards.
    order = np.lexsort((np.random.default_rng(seed).permutation(len(lean)), lean))
    folds = np.argsort(order) % FOLDS
    return (folds[codes] == fold for fold in range(folds.max() + 1))
