"""The moderators' pages for the interviews that judges have flagged."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from mindpixel.core.errors import Conflict, NotFound
from mindpixel.interview.actions import reviewing
from mindpixel.interview.queries import flags
from mindpixel.web.forms import Form, choice_field, id_field
from mindpixel.web.views.moderate import for_moderators
from mindpixel.web.visitors import get_current_person

PAGE_SIZE = 50


class ReviewForm(Form):
    action = choice_field({"block": True, "allow": False})
    last_review_id = id_field(required=False)


@require_safe
@for_moderators
def index(request: HttpRequest) -> HttpResponse:
    """List the flagged interviews, beginning with those that wait for a decision."""
    page = Paginator(flags.list_flagged_interviews(), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "interview/flags.html", {"interviews": page})


@require_http_methods(["GET", "HEAD", "POST"])
@for_moderators
def review(request: HttpRequest, interview_id: int) -> HttpResponse:
    """Show a flagged interview with its flags and decisions, or take a moderator's decision on it."""
    if request.method == "POST":
        return _decide(request, interview_id)
    interview = flags.get_flagged_interview(interview_id)
    context = {
        "interview": interview,
        "exchanges": flags.list_offered_exchanges(interview),
        "flags": flags.list_flags(interview),
        "reviews": list(interview.reviews.select_related("moderator")),
    }
    return render(request, "interview/review.html", context)


def _decide(request: HttpRequest, interview_id: int) -> HttpResponse:
    fields = ReviewForm.parse(request.POST)
    try:
        reviewing.review_interview(
            moderator=get_current_person(request),
            interview_id=interview_id,
            blocked=fields["action"],
            last_review_id=fields["last_review_id"],
        )
    except Conflict as refusal:
        messages.warning(request, refusal.detail)
        return redirect("interview-review", interview_id)
    except NotFound as refusal:
        messages.warning(request, refusal.detail)
    else:
        outcome = "blocked for good" if fields["action"] else "allowed"
        messages.success(request, f"Interview {interview_id} is {outcome}.")
    return redirect("interview-flags")
