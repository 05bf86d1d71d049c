"""Checking the answers to a battery, and turning each into the one character that is stored for it."""

from collections import Counter
from collections.abc import Sequence

from mindpixel.core.answers import read_answer
from mindpixel.core.errors import Refusal
from mindpixel.machines.base import Answer, Reply, split_answer
from mindpixel.mist.models import NO, SKIPPED, UNREADABLE, YES

MAX_IDS_IN_MESSAGE = 10


def to_reading(reply: Reply) -> str:
    """Return the character that is stored for one reply."""
    if reply is None:
        return SKIPPED
    meaning = read_answer(reply) if isinstance(reply, str) else reply
    return {True: YES, False: NO, None: UNREADABLE}[meaning]


def read_answers(answers: Sequence[tuple[int, Answer]], size: int) -> tuple[str, list[float | None] | None]:
    """Return the readings of (item id, answer) pairs in item order, and their probabilities if any has one.

    Each item needs exactly one answer.
    """
    _check_item_ids([item_id for item_id, _ in answers], size)
    answers_by_id = dict(answers)
    replies, probabilities = zip(
        *(split_answer(answers_by_id[item_id]) for item_id in range(1, size + 1)), strict=True
    )
    has_probabilities = any(probability is not None for probability in probabilities)
    return "".join(map(to_reading, replies)), list(probabilities) if has_probabilities else None


def keep_earlier_readings(answers: Sequence[tuple[int, Answer]], earlier: str) -> str:
    """Return the readings of answers that are sent again to a battery that an older reader graded.

    That reader may have read free text differently, so only a plain yes, no or skip is read again.
    """
    readings = list(earlier)
    for item_id, answer in answers:
        reply, _ = split_answer(answer)
        if not isinstance(reply, str) or reply.lower() in ("yes", "no"):
            readings[item_id - 1] = to_reading(reply)
    return "".join(readings)


def _check_item_ids(item_ids: list[int], size: int) -> None:
    expected_ids = set(range(1, size + 1))
    ids_by_fault = {
        "unknown": set(item_ids) - expected_ids,
        "repeated": {item_id for item_id, count in Counter(item_ids).items() if count > 1},
        "missing": expected_ids - set(item_ids),
    }
    for fault, faulty_ids in ids_by_fault.items():
        if not faulty_ids:
            continue
        listed = ", ".join(str(item_id) for item_id in sorted(faulty_ids)[:MAX_IDS_IN_MESSAGE])
        if len(faulty_ids) > MAX_IDS_IN_MESSAGE:
            listed += ", …"
        raise Refusal(
            f"Send one answer for each id from 1 to {size}, null to skip. {fault.title()}: {listed}.",
            code=f"{fault}_item",
        )
