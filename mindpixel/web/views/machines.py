"""The leaderboard, and an account's machines."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from mindpixel.core.errors import Refusal
from mindpixel.core.text import DEFAULT_LANGUAGE
from mindpixel.corpus.models import Pool
from mindpixel.mist.actions import machines
from mindpixel.mist.models import MAX_NOTE_LENGTH, Machine
from mindpixel.mist.queries import approvals, people_scores
from mindpixel.mist.queries import leaderboard as board
from mindpixel.people.actions import rate_limits
from mindpixel.people.rules.addresses import site_url
from mindpixel.web.forms import Form
from mindpixel.web.visitors import visitor

MAX_SHOWN = 200


class MachineForm(Form):
    name = forms.CharField(help_text="Shown on the leaderboard, with your account’s name.")
    version = forms.CharField(help_text="A new model, prompt or setting is a new version.")


@require_safe
def leaderboard(request: HttpRequest) -> HttpResponse:
    context = {
        # A version that has only drawn has nothing to show, and anyone can make hundreds of those.
        **{pool: [row for row in board.list_rows(pool) if row.items][:MAX_SHOWN] for pool in Pool.values},
        "missing": board.missing_questions(),
        "people": people_scores.get_people_scores(),
    }
    return render(request, "machines/leaderboard.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def register(request: HttpRequest) -> HttpResponse:
    owner, form = visitor(request), MachineForm(request.POST or None)
    if form.is_valid():
        rate_limits.spend(request, rate_limits.ACCOUNT_CHANGES, owner)
        try:
            return _show_key(request, *machines.register_machine(owner=owner, **form.cleaned_data))
        except Refusal as refusal:
            form.add_error(None, refusal.detail)
    context = {
        "form": form,
        "machines": owner.machines.order_by("-pk"),
        "quota": settings.SEALED_QUOTA,
        "approved": approvals.is_approved(owner),
        "trials_left": approvals.trials_left(DEFAULT_LANGUAGE),
        "max_note_length": MAX_NOTE_LENGTH,
    }
    return render(request, "machines/register.html", context)


@require_POST
@login_required
def new_key(request: HttpRequest, machine_id: int) -> HttpResponse:
    return _show_key(request, *machines.issue_key(owner=visitor(request), machine_id=machine_id))


@require_POST
@login_required
def revoke(request: HttpRequest, machine_id: int) -> HttpResponse:
    machine = machines.revoke_key(owner=visitor(request), machine_id=machine_id)
    messages.success(
        request,
        f"The key of {machine} no longer works. Its open batteries need a new key.",
    )
    return redirect("machines")


def _show_key(request: HttpRequest, machine: Machine, key: str) -> HttpResponse:
    pool = Pool.PRACTICE if board.missing_questions() else Pool.SEALED
    context = {"machine": machine, "key": key, "pool": pool, "site": site_url(request)}
    return render(request, "machines/key.html", context)
