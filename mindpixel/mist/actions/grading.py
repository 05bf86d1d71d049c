"""Grading, inside the request: it needs no worker."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from mindpixel.core.answers import READER_VERSION, read_answer
from mindpixel.core.errors import Conflict, Forbidden, Refusal
from mindpixel.corpus.actions.seen import mark_seen
from mindpixel.corpus.queries.voters import knows_any_answer
from mindpixel.db import sql
from mindpixel.mist.actions import entries
from mindpixel.mist.models import NO, SKIPPED, UNREADABLE, YES, Battery, Machine, Result
from mindpixel.mist.queries import batteries, results
from mindpixel.people.models import Person

Answer = str | bool | None


def grade_battery(
    *,
    battery: Battery,
    answers: Sequence[tuple[int, Answer]],
    run: dict[str, Any] | None = None,
    machine: Machine | None = None,
) -> Result:
    """Grade (item id, answer) pairs. Sending answers that read the same again gives the same result.

    `machine` is the one whose key came with the answers, if any did.
    """
    if battery.by_hand:
        raise Conflict("A person began this battery on the site, and it is answered there.", code="by_hand")
    if _key_was_revoked(battery) and machine != battery.machine and not batteries.result_of(battery):
        raise Forbidden(
            "The key that drew this battery has been revoked. Send the answers with the machine's new key.",
            code="key_revoked",
        )
    _check_ids([item for item, _ in answers], battery.size)
    given = dict(answers)
    return _record(battery, "".join(_read(given[item]) for item in range(1, battery.size + 1)), run)


@transaction.atomic
def answer_item(*, battery_id: str, position: int, answer: bool | None) -> Battery:
    """Take one answer of a test taken by hand, and grade it after the last.

    An answer to any item but the next is a double tap or a stale tab, and changes nothing.
    """
    battery = _lock(battery_id)
    if position == len(battery.draft) + 1 <= battery.size:
        if timezone.now() > battery.expires_at:
            raise batteries.expired_error()
        battery.draft += _read(answer)
        battery.save(update_fields=["draft"])
        if battery.person and (question_id := battery.mindpixels[position - 1].question_id):
            mark_seen(person=battery.person, question_ids=[question_id], answer_shown=False)
        if position == battery.size:
            _record(battery, battery.draft, None)
    return battery


@transaction.atomic
def take_back(*, battery_id: str, position: int) -> Battery:
    """Step back from this item to the one before."""
    battery = _lock(battery_id)
    if position == len(battery.draft) + 1 <= battery.size:
        battery.draft = battery.draft[:-1]
        battery.save(update_fields=["draft"])
    return battery


def _key_was_revoked(battery: Battery) -> bool:
    machine = battery.machine
    if machine is None or machine.owner_id is None:
        return False
    return machine.key_hash is None or machine.key_hash != battery.key_hash


def _belongs_in_peoples_line(result: Result, person: Person) -> bool:
    """Return whether this is the person's first test, is long enough, and was answered without the key.

    A repeat of another result never is, because it is reached through a page that shows the key.
    """
    battery = result.battery
    return (
        battery.by_hand
        and battery.size >= results.MIN_SIZE_FOR_PEOPLE
        and 2 * result.unanswered <= battery.size
        and not (battery.same_as_id or battery.retrial_of_id)
        and not Result.objects.filter(battery__person=person, battery__by_hand=True).exists()
        and not knows_any_answer(person, batteries.question_ids(battery))
    )


def _lock(battery_id: str) -> Battery:
    return Battery.objects.select_for_update(no_key=True).get(pk=battery_id)


def _read(answer: Answer) -> str:
    if answer is None:
        return SKIPPED
    meaning = read_answer(answer) if isinstance(answer, str) else answer
    return {True: YES, False: NO, None: UNREADABLE}[meaning]


def _check_ids(ids: list[int], size: int) -> None:
    expected = set(range(1, size + 1))
    faults = {
        "unknown": set(ids) - expected,
        "repeated": {item for item, count in Counter(ids).items() if count > 1},
        "missing": expected - set(ids),
    }
    for fault, items in faults.items():
        if items:
            listed = ", ".join(map(str, sorted(items)[:10])) + (", …" if len(items) > 10 else "")
            raise Refusal(
                f"Send one answer for each id from 1 to {size}, null to skip. {fault.title()}: {listed}.",
                code=f"{fault}_item",
            )


def _record(battery: Battery, readings: str, run: dict[str, Any] | None) -> Result:
    if timezone.now() <= battery.expires_at:
        with suppress(IntegrityError):
            return _create(battery, readings, run)
    result = Result.objects.filter(battery=battery).first()
    if result is None:
        raise batteries.expired_error()
    if result.readings != readings:
        raise Conflict(
            "This battery was graded with other answers. Ask for a retrial, or draw a new one.",
            code="already_graded",
        )
    return result


@transaction.atomic
def _create(battery: Battery, readings: str, run: dict[str, Any] | None) -> Result:
    result = Result(
        battery=battery, readings=readings, size=battery.size, run=run, reader_version=READER_VERSION
    )
    result.correct = sum(item.correct for item in result.graded)
    if battery.retrial_of:
        before = {item.mindpixel.text: item.answer for item in battery.retrial_of.graded}
        same = sum(
            item.answer is not None and item.answer == before[item.mindpixel.text] for item in result.graded
        )
        result.consistency = same / battery.size
    if battery.person and not battery.machine_id:
        result.in_baseline = _belongs_in_peoples_line(result, battery.person)
        mark_seen(
            person=battery.person,
            question_ids=batteries.question_ids(battery),
            answer_shown=not battery.sealed,
        )
    sql.insert(result)
    entries.add_result(result)
    return result
