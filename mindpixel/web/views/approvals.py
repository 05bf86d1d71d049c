"""Asking for the sealed pool, and the staff's list of those who asked."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from mindpixel.core.text import DEFAULT_LANGUAGE
from mindpixel.mist.actions import approving
from mindpixel.mist.queries import approvals
from mindpixel.people.actions import rate_limits
from mindpixel.web.forms import Form, choice, row_id
from mindpixel.web.views.moderate import for_moderators
from mindpixel.web.visitors import visitor

PAGE_SIZE = 50


class DecisionForm(Form):
    person_id = row_id()
    action = choice({"approve": True, "withdraw": False})


@require_POST
@login_required
def request_approval(request: HttpRequest) -> HttpResponse:
    rate_limits.spend(request, rate_limits.ACCOUNT_CHANGES, visitor(request))
    approving.request_approval(person=visitor(request), note=request.POST.get("note", ""))
    return redirect("machines")


@require_http_methods(["GET", "HEAD", "POST"])
@for_moderators
def review(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        fields = DecisionForm.parse(request.POST)
        decide = approving.approve if fields["action"] else approving.withdraw
        decide(moderator=visitor(request), person_id=fields["person_id"])
        messages.success(request, f"That account is {'now' if fields['action'] else 'not'} approved.")
        return redirect("approvals")
    # Staff need no approval, so withdrawing theirs would do nothing.
    approved = approvals.approved().filter(person__is_staff=False)
    context = {
        "waiting": Paginator(approvals.waiting(), PAGE_SIZE).get_page(request.GET.get("waiting")),
        "approved": Paginator(approved, PAGE_SIZE).get_page(request.GET.get("approved")),
        "trials_left": approvals.trials_left(DEFAULT_LANGUAGE),
    }
    return render(request, "moderate/approvals.html", context)
