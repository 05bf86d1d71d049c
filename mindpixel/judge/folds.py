"""Split conversations into folds, so that a judge is never tested on a group that it learned from."""

from collections.abc import Hashable, Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from mindpixel.judge.conversations import Conversation

FOLD_COUNT = 5


def number_groups(conversations: Sequence[Conversation]) -> NDArray[np.intp]:
    """Return a group number for each conversation. Groups that hold the same conversation are merged."""
    return number_linked_rows(
        [(conversation.group, conversation.fingerprint()) for conversation in conversations]
    )


def number_linked_rows(keys_by_row: Sequence[Iterable[Hashable]]) -> NDArray[np.intp]:
    """Return a group number for each row. Rows that share a key, even through other rows, share a group."""
    first_rows: dict[Hashable, int] = {}
    links = [(row, first_rows.setdefault(key, row)) for row, keys in enumerate(keys_by_row) for key in keys]
    size = len(keys_by_row)
    graph = sparse.coo_array((np.ones(len(links)), np.reshape(links, (-1, 2)).T), shape=(size, size))
    _, group_numbers = connected_components(graph, directed=False)
    return group_numbers.astype(np.intp)


def count_groups_of_rarer_kind(groups: NDArray[np.intp], is_human: NDArray[np.bool_]) -> int:
    """Count the groups that have a human and the groups that have a machine, and return the lower count."""
    return min(len(set(groups[is_human])), len(set(groups[~is_human])))


def split_into_folds(
    groups: NDArray[np.intp], is_human: NDArray[np.bool_], seed: int = 0
) -> Iterator[NDArray[np.bool_]]:
    """Return a mask for each fold, which is true for its conversations. A group is never split.

    If humans and machines are each in at least two groups, some of both are left outside every fold.
    """
    _, group_of_row = np.unique(groups, return_inverse=True)
    # This is -1 for a group of machines, 0 for a mixed group, and 1 for a group of humans.
    group_kinds = np.sign(np.bincount(group_of_row, is_human)) - np.sign(np.bincount(group_of_row, ~is_human))
    # The groups are sorted by kind, shuffled within each kind, and given to the folds in turn.
    shuffled = np.random.default_rng(seed).permutation(len(group_kinds))
    fold_of_group = np.argsort(np.lexsort((shuffled, group_kinds))) % FOLD_COUNT
    return (fold_of_group[group_of_row] == fold for fold in range(fold_of_group.max() + 1))
