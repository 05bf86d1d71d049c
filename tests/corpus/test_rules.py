"""The rules for checks and counting, whose plain and array versions must agree."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindpixel.core.settling import NO, UNSURE, YES
from mindpixel.corpus.models import Vote
from mindpixel.corpus.rules.checks import CheckRecord, count_records
from mindpixel.corpus.rules.counting import Ballot, counted_ballots, counted_mask

ANSWERS = st.sampled_from([NO, YES, UNSURE])
RARELY = st.sampled_from([False] * 7 + [True])
BALLOTS = st.builds(
    Ballot,
    id=st.just(0),
    answer=ANSWERS,
    trust=st.sampled_from([Vote.Trust.GATED] * 4 + Vote.Trust.values),
    address=st.sampled_from(["1", "4000000000"]),
    is_check=RARELY,
    withdrawn=RARELY,
    voter_banned=RARELY,
    voter_qualified=RARELY.map(lambda rare: not rare),
)


@pytest.mark.parametrize(
    ("yes", "no", "wrong", "qualifies"),
    [(2, 1, 0, True), (9, 0, 0, False), (2, 2, 1, False), (3, 2, 1, True)],
)
def test_a_voter_qualifies_with_three_points_and_both_answers(yes, no, wrong, qualifies):
    assert CheckRecord(yes, no, wrong).qualifies is qualifies


@given(st.lists(st.tuples(st.integers(0, 2), st.booleans(), ANSWERS), max_size=30))
def test_check_records_are_the_same_on_arrays(checks):
    records = [CheckRecord()] * 3
    for person, expected, answer in checks:
        records[person] = records[person].add(expected=expected, answer=answer)
    person, expected, answer = np.array(checks, int).reshape(-1, 3).T
    on_arrays = count_records(person=person, expected=expected, answer=answer, size=3)
    assert on_arrays.tolist() == [list(record) for record in records]


@given(st.lists(st.tuples(st.integers(1, 2), BALLOTS), min_size=10, max_size=40))
def test_the_same_votes_count_on_arrays(votes):
    votes = [(question, ballot._replace(id=index)) for index, (question, ballot) in enumerate(votes)]
    counted_ids = [
        ballot.id
        for question in (1, 2)
        for ballot in counted_ballots(ballot for its_question, ballot in votes if its_question == question)
    ]
    columns = {name: np.array([getattr(ballot, name) for _, ballot in votes]) for name in Ballot._fields}
    columns["address"] = columns["address"].astype(np.uint32)
    columns["question"] = np.array([question for question, _ in votes])
    counts, _ = counted_mask(columns)
    assert np.flatnonzero(counts).tolist() == sorted(counted_ids)
