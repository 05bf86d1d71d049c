"""Finding the derived rows that may differ from what the votes say.

Settling 1.4 million questions one by one would take minutes. This looks at all votes at once, on
arrays, and only names suspects: `settle` and `rebuild_records_of` then recount those under their locks.
"""

from typing import Any, NamedTuple

import numpy as np
from django.conf import settings
from django.db.models import F
from django.db.models.functions import Coalesce, Left
from numpy.typing import NDArray

from mindpixel.core.settling import NO, UNSURE, YES, Tally, shows_care
from mindpixel.corpus.models import Question, Vote, Voter
from mindpixel.corpus.rules import status
from mindpixel.db.arrays import VOTE, as_number, to_array
from mindpixel.db.transactions import read_snapshot
from mindpixel.people.models import Person

TALLIES = ("yes", "no", "unsure", "first_yes", "first_no")
INPUTS = (
    "source_id",
    "pool",
    "moderation",
    "imported_answer",
    "imported_contested",
    "marked_answer",
    "trusted_answer",
    "wordless",
)
OUTPUTS = ("status", "answer", "anchor_answer", "queue", "needed")
NO_ANCHOR = 2


class Suspects(NamedTuple):
    people: list[int]
    questions: list[int]
    # The counted yes and no votes on all other questions, which spares the refit a second reading.
    sound_votes: NDArray[Any]


def find_suspects() -> Suspects:
    with read_snapshot():
        votes = _read_votes()
        people = _wrong_records(votes)
        # Whatever a suspect voted on may change with their record.
        questions = set(votes["question"][np.isin(votes["person"], people)].tolist())
        questions |= {*_wrong_tallies(votes), *_wrong_trusted_answers(votes), *_wrong_standings()}
    sound = votes["counted"] & (votes["answer"] != UNSURE) & ~np.isin(votes["question"], list(questions))
    columns = [votes[name][sound] for name in ("question", "person", "answer")]
    return Suspects(people, sorted(questions), np.rec.fromarrays(columns, dtype=VOTE))


def _read_votes() -> dict[str, NDArray[Any]]:
    """In order of question, and then of casting. Columns travel packed together, which is quicker."""
    packed = (
        F("answer")
        + 4 * F("trust")
        + 16 * Coalesce(as_number("expected"), NO_ANCHOR)
        + 64 * as_number("withdrawn")
        + 128 * as_number("counted")
    )
    rows = Vote.objects.annotate(
        order=F("question_id") * 2**32 + F("pk"),
        packed=F("person_id") * 256 + packed,
        start=Left("address", 4),
    )
    table = to_array(rows.values_list("order", "packed", "start"), "i8,i8,S4")
    table = table[np.argsort(table["f0"], kind="stable")]
    flags = table["f1"].astype(np.uint8)
    return {
        "question": (table["f0"] >> 32).astype(np.int32),
        "person": (table["f1"] >> 8).astype(np.int32),
        "address": table["f2"].copy(),
        "answer": flags & 3,
        "trust": flags >> 2 & 3,
        "expected": flags >> 4 & 3,
        "withdrawn": flags & 64 > 0,
        "counted": flags & 128 > 0,
    }


def _wrong_records(votes: dict[str, NDArray[Any]]) -> list[int]:
    answer, expected, person = votes["answer"], votes["expected"], votes["person"]
    stored = to_array(
        Voter.objects.values_list("pk", "votes", "right_yes", "right_no", "wrong"), np.int32
    ).reshape(-1, 5)
    size = max(person.max(initial=0), stored[:, 0].max(initial=0)) + 1
    checked = (expected != NO_ANCHOR) & (answer != UNSURE)
    kinds = (
        slice(None),
        checked & (expected == YES) & (answer == YES),
        checked & (expected == NO) & (answer == NO),
        checked & (expected != answer),
    )
    difference = np.column_stack([np.bincount(person[kind], minlength=size) for kind in kinds])
    difference[stored[:, 0]] -= stored[:, 1:]
    wrong = np.flatnonzero(difference.any(axis=1)).tolist()
    for yes, no, missed, careful in Voter.objects.values_list(
        "right_yes", "right_no", "wrong", "careful"
    ).distinct():
        record = {"right_yes": yes, "right_no": no, "wrong": missed}
        if careful != shows_care(**record):
            wrong += Voter.objects.filter(**record, careful=careful).values_list("pk", flat=True)
    return sorted(set(wrong))


def _wrong_tallies(votes: dict[str, NDArray[Any]]) -> list[int]:
    question, counted, gated = votes["question"], votes["counted"], votes["trust"] == Vote.Trust.GATED
    banned = np.isin(votes["person"], list(Person.objects.filter(banned=True).values_list("pk", flat=True)))
    careful = np.isin(
        votes["person"], to_array(Voter.objects.filter(careful=True).values_list("pk"), np.int32)
    )
    eligible = ~votes["withdrawn"] & ~banned & (votes["trust"] != Vote.Trust.NEVER) & (careful | ~gated)
    eligible &= votes["expected"] == NO_ANCHOR
    # Where the cap on an address may apply, the recount decides.
    capped = eligible & gated
    pairs = np.sort(question[capped].astype(np.int64) << 32 | votes["address"][capped].view(np.uint32))
    crowded = pairs[~_among_first(pairs, status.VOTES_PER_ADDRESS)] >> 32
    wrong = [*question[eligible != counted].tolist(), *crowded.tolist()]

    stored = to_array(Question.objects.values_list("pk", *TALLIES), np.int32).reshape(-1, 1 + len(TALLIES))
    question, answer = question[counted], votes["answer"][counted]
    first = _among_first(question, status.votes_for_agreement())
    kinds = (answer == YES, answer == NO, answer == UNSURE, first & (answer == YES), first & (answer == NO))
    for column, kind in enumerate(kinds, 1):
        actual = np.bincount(question[kind], minlength=stored[:, 0].max(initial=0) + 1)[stored[:, 0]]
        wrong += stored[actual != stored[:, column], 0].tolist()
    return wrong


def _wrong_trusted_answers(votes: dict[str, NDArray[Any]]) -> list[int]:
    trusted = votes["counted"] & (votes["trust"] == Vote.Trust.AT_ONCE)
    question, answer = votes["question"][trusted], votes["answer"][trusted]
    size = question.max(initial=0) + 1
    counts = [np.bincount(question[answer == side], minlength=size) for side in (YES, NO, UNSURE)]
    # Few tallies are distinct, so the rule itself decides each of them.
    codes = np.ravel_multi_index(counts, [count.max() + 1 for count in counts])
    _, examples, kinds = np.unique(codes, return_index=True, return_inverse=True)
    answers = [Tally(*(int(count[at]) for count in counts)).answer(settings.QUORUM) for at in examples]
    wrong: list[int] = []
    for side in (True, False):
        actual = np.flatnonzero(np.array([answer is side for answer in answers])[kinds])
        stored = to_array(Question.objects.filter(trusted_answer=side).values_list("pk"), np.int32)
        wrong += np.setxor1d(actual, stored.ravel(), assume_unique=True).tolist()
    return wrong


def _among_first(ordered: NDArray[Any], count: int) -> NDArray[np.bool_]:
    """Whether each value is among the first so many of its run."""
    among = np.ones(len(ordered), bool)
    among[count:] = ordered[count:] != ordered[:-count]
    return among


def _wrong_standings() -> list[int]:
    """However many questions there are, few differ in these columns, so the rule itself checks each kind."""
    wrong: list[int] = []
    for kind in Question.objects.values(*INPUTS, *OUTPUTS, *Tally._fields).distinct():
        question = Question(**kind)
        derived = status.derive_from_tally(question, question.tally, question.trusted_answer)
        if any(derived[name] != kind[name] for name in OUTPUTS):
            wrong += Question.objects.filter(**kind).values_list("pk", flat=True)
    return wrong
