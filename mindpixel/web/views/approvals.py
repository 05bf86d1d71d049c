"""Asking for the sealed pool, and the staff's list of those who asked."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from mindpixel.core.errors import Conflict
from mindpixel.core.text import DEFAULT_LANGUAGE
from mindpixel.mist.actions import approving
from mindpixel.mist.queries import approvals
from mindpixel.people.actions import rate_limits
from mindpixel.web.forms import Form, choice_field, id_field
from mindpixel.web.submissions import once_per_submission
from mindpixel.web.views.moderate import for_moderators
from mindpixel.web.visitors import get_current_person

PAGE_SIZE = 50


class DecisionForm(Form):
    person_id = id_field()
    action = choice_field({"approve": "approve", "withdraw": "withdraw"})
    shown = forms.CharField(required=False)


@require_POST
@login_required
def request_approval(request: HttpRequest) -> HttpResponse:
    """Ask the staff to approve the visitor's account for the sealed pool."""
    person = get_current_person(request)
    rate_limits.spend(request, rate_limits.ACCOUNT_CHANGES, person)
    approving.request_approval(person=person, note=request.POST.get("note", ""))
    return redirect("machines")


@require_http_methods(["GET", "HEAD", "POST"])
@for_moderators
@once_per_submission
def review(request: HttpRequest) -> HttpResponse:
    """List the accounts that are waiting and those that are approved, and take a decision on one."""
    refused = ""
    if request.method == "POST":
        try:
            _decide(request, **DecisionForm.parse(request.POST))
        except Conflict as conflict:
            refused = conflict.detail
        else:
            return redirect("approvals")
    # Staff need no approval, so withdrawing theirs would do nothing.
    approved = approvals.list_approved().filter(person__is_staff=False)
    context = {
        "refused": refused,
        "waiting": Paginator(approvals.list_waiting(), PAGE_SIZE).get_page(request.GET.get("waiting")),
        "approved": Paginator(approved, PAGE_SIZE).get_page(request.GET.get("approved")),
        "trials_left": approvals.count_trials_left(DEFAULT_LANGUAGE),
    }
    return render(request, "moderate/approvals.html", context, status=Conflict.status if refused else 200)


def _decide(request: HttpRequest, action: str, person_id: int, shown: str) -> None:
    decide = approving.approve_account if action == "approve" else approving.withdraw_approval
    decide(moderator=get_current_person(request), person_id=person_id, shown=shown)
    messages.success(request, f"That account is {'now' if action == 'approve' else 'not'} approved.")
