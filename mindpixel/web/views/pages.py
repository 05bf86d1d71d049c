"""Pages that only show things."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from mindpixel.core import agreement
from mindpixel.corpus import standing
from mindpixel.corpus.queries import statistics, voters
from mindpixel.mist import queries as mist
from mindpixel.people.requests import site_address
from mindpixel.web import shown_answers
from mindpixel.web.views.vote import ballot_context
from mindpixel.web.visitors import visitor

PAGE_SIZE = 30


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "pages/home.html", {**ballot_context(request), "stats": statistics.current()})


@require_safe
def counts(request: HttpRequest) -> HttpResponse:
    stats = statistics.current()
    if request.GET.get("since") == stats["updated_at"]:
        return HttpResponse(status=204)
    return render(request, "components/corpus.html", {"stats": stats})


@require_safe
def about(request: HttpRequest) -> HttpResponse:
    return render(request, "pages/about.html", {"site": site_address(request)})


@require_safe
def statistics_page(request: HttpRequest) -> HttpResponse:
    stats = statistics.current()
    shown_answers.remember(request, [question["id"] for question in stats["most_contested"]])
    context = {
        "stats": stats,
        "votes_for_agreement": standing.votes_for_agreement(),
        "people": mist.people(),
        "coefficients": {label: stats["agreement"][name] for name, label in agreement.TITLES.items()},
        "tallest_band": max(band["questions"] for band in stats["spread"]),
    }
    return render(request, "pages/statistics.html", context)


@require_safe
def mine(request: HttpRequest) -> HttpResponse:
    person = visitor(request)
    context = {
        "person": person,
        "questions": Paginator(voters.questions_of(person), PAGE_SIZE).get_page(request.GET.get("questions")),
        "results": Paginator(mist.results_of(person), PAGE_SIZE).get_page(request.GET.get("results")),
        "unfinished": mist.unfinished(person),
        "fared": voters.how_questions_fared(person),
        "record": voters.record(person),
    }
    return render(request, "pages/mine.html", context)
