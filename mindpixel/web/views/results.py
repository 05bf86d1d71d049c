"""A result's permanent page, and what can be started from it."""

from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from mindpixel.core.battery_request import BatteryRequest
from mindpixel.core.errors import Forbidden, Refusal
from mindpixel.corpus.actions.seen import mark_seen
from mindpixel.mist.actions import drawing
from mindpixel.mist.models import Result
from mindpixel.mist.queries import batteries, people_scores, results
from mindpixel.mist.rules.citing import bibtex
from mindpixel.people.actions import rate_limits
from mindpixel.people.models import Person
from mindpixel.people.rules.addresses import site_url
from mindpixel.web import shown_answers
from mindpixel.web.visitors import visitor

# Each question shown is remembered for its reader, so a page shows only so many.
PAGE_SIZE = 50


class Row(NamedTuple):
    label: str
    score: float
    interval: tuple[float, float]


@require_safe
def result(request: HttpRequest, result_id: str) -> HttpResponse:
    found, person = results.get_result(result_id), visitor(request)
    context: dict[str, Any] = {
        "result": found,
        "battery": found.battery,
        "own": _owns(person, found),
        "row": _row(found, person),
        "people": people_scores.get_people_scores(),
        "link": site_url(request) + found.get_absolute_url(),
        "retrials": results.retrials_of(found)[:5],
    }
    context["bibtex"] = bibtex(found, link=context["link"])
    if not found.battery.sealed:
        context |= {"topics": results.scores_by_topic(found), "sides": results.scores_by_answer(found)}
        missed = [item for item in found.graded if not item.correct]
        context["missed"] = Paginator(missed, PAGE_SIZE).get_page(request.GET.get("missed"))
        try:
            context |= _comparison(found, request.GET.get("versus", ""), person)
        except Refusal as refusal:
            context["not_compared"] = refusal.detail
        shown = list(context["missed"])
        if comparison := context.get("comparison"):
            differing = Paginator(comparison.differing, PAGE_SIZE).get_page(request.GET.get("differing"))
            context["differing"] = differing
            shown += [item for item, _ in differing]
        shown_answers.remember(request, filter(None, (item.mindpixel.question_id for item in shown)))
    return render(request, "mist/result.html", context)


@require_POST
def seen(request: HttpRequest, result_id: str) -> HttpResponse:
    """Record that the visitor has read this result's whole key, so that none of it is dealt to them."""
    battery = results.get_result(result_id).battery
    rate_limits.spend_draw(request, visitor(request), battery.size)
    if not battery.sealed:
        mark_seen(person=visitor(request), question_ids=batteries.question_ids(battery))
    return HttpResponse(status=204)


@require_POST
def retrial(request: HttpRequest, result_id: str) -> HttpResponse:
    found = results.get_result(result_id)
    if not _owns(visitor(request), found):
        raise Forbidden("A retrial is for the person who took the test. You can take this same test instead.")
    rate_limits.spend_draw(request, visitor(request), found.size)
    return redirect("take", drawing.draw_retrial(battery=found.battery).pk)


@require_POST
def same_test(request: HttpRequest, result_id: str) -> HttpResponse:
    rate_limits.spend_draw(request, visitor(request), results.get_result(result_id).size)
    battery = drawing.draw_battery(BatteryRequest(same_as=result_id), person=visitor(request), by_hand=True)
    return redirect("take", battery.pk)


def _owns(person: Person, result: Result) -> bool:
    return bool(person.pk) and result.battery.by_hand and result.battery.person_id == person.pk


def _row(result: Result, person: Person) -> Row:
    return Row("You" if _owns(person, result) else result.taker, result.score, result.interval)


def _comparison(result: Result, versus: str, person: Person) -> dict[str, Any]:
    """With the result named by its link or id, or else with the one that this repeats."""
    other_id = versus.partition("?")[0].strip("/ ").rpartition("/")[2]
    if not (other_id := other_id or result.battery.same_as_id or result.battery.retrial_of_id or ""):
        return {}
    other = results.get_result(other_id)
    row = _row(other, person)
    if row.label == _row(result, person).label:
        row = row._replace(
            label=f"{row.label}, {'earlier' if other.created_at < result.created_at else 'later'}"
        )
    return {"other": other, "other_row": row, "comparison": results.compare_results(result, other)}
