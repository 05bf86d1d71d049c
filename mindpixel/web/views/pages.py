"""Pages that only show things."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from mindpixel.core import agreement
from mindpixel.corpus.queries import statistics, voters
from mindpixel.corpus.rules import status
from mindpixel.mist.queries import batteries, people_scores
from mindpixel.mist.queries import results as mist
from mindpixel.people.rules.addresses import site_url
from mindpixel.web import shown_answers
from mindpixel.web.views.vote import ballot_context
from mindpixel.web.visitors import visitor

PAGE_SIZE = 30


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return render(
        request, "pages/home.html", {**ballot_context(request), "stats": statistics.get_statistics()}
    )


@require_safe
def counts(request: HttpRequest) -> HttpResponse:
    stats = statistics.get_statistics()
    if request.GET.get("since") == stats["updated_at"]:
        return HttpResponse(status=204)
    return render(request, "components/corpus.html", {"stats": stats})


@require_safe
def about(request: HttpRequest) -> HttpResponse:
    return render(request, "pages/about.html", {"site": site_url(request)})


@require_safe
def statistics_page(request: HttpRequest) -> HttpResponse:
    stats = statistics.get_statistics()
    shown_answers.remember(request, [question["id"] for question in stats["most_contested"]])
    context = {
        "stats": stats,
        "votes_for_agreement": status.votes_for_agreement(),
        "people": people_scores.get_people_scores(),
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
        "unfinished": batteries.get_unfinished_battery(person),
        "fared": voters.summarize_questions(person),
        "record": voters.summarize_votes(person),
    }
    return render(request, "pages/mine.html", context)
