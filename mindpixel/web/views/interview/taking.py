"""The pages for taking the interview and reading its report."""

from http import HTTPStatus
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect

from mindpixel.core.errors import Refusal
from mindpixel.interview.actions import taking
from mindpixel.interview.models import SCORES, Interview, Step
from mindpixel.interview.models import Form as Length
from mindpixel.interview.queries import flags, framing, interviews, judgments, profiles
from mindpixel.interview.rules import permissions
from mindpixel.interview.rules.answers import MAX_TYPED_LENGTH, add_opening
from mindpixel.interview.rules.planning import count_prompts
from mindpixel.people.actions import rate_limits
from mindpixel.people.models import Person
from mindpixel.people.rules.addresses import site_url
from mindpixel.web.forms import Form, choice_field
from mindpixel.web.metering import metered
from mindpixel.web.submissions import once_per_submission
from mindpixel.web.visitors import HtmxRequest, get_current_person

MAX_INTERVIEWS_LISTED = 50
# The pages say how much data each figure needs.
THRESHOLDS = {"min_answers": framing.MIN_ANSWERS, "min_interviews": judgments.MIN_INTERVIEWS}


class StartForm(Form):
    form = forms.ChoiceField(choices=Length.choices)


class AnswerForm(Form):
    position = forms.IntegerField()
    opening = choice_field({"yes": "Yes", "no": "No"}, required=False)
    text = forms.CharField(required=False)
    skip = forms.BooleanField(required=False)


class ChangeForm(Form):
    action = choice_field({name: name for name in ("offer", "withdraw", "delete")})


@require_http_methods(["GET", "HEAD", "POST"])
@once_per_submission
@metered
def index(request: HttpRequest) -> HttpResponse:
    """Explain the interview, list the visitor's own, and start a new one."""
    person = get_current_person(request)
    if request.method == "POST":
        fields = StartForm.parse(request.POST)
        rate_limits.spend(request, rate_limits.INTERVIEWS, person)
        return redirect(taking.start_interview(person=person, by_hand=True, **fields))
    context = {
        "sizes": {length.value: count_prompts(length) for length in Length},
        "interviews": interviews.list_own_interviews(person)[:MAX_INTERVIEWS_LISTED],
        "framings": framing.measure_framing_effects(),
        "judges": judgments.measure_judges(),
        "site": site_url(request),
        **THRESHOLDS,
    }
    return render(request, "interview/index.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def interview(request: HtmxRequest, slug: str) -> HttpResponse:
    """Take a person's answer and show their next prompt. Show the report if there is no prompt to answer."""
    person = get_current_person(request)
    interview = interviews.get_visible_interview(person, slug)
    if request.method == "POST":
        # This comes before the form is read, so that a machine's page always gives the same advice.
        permissions.require_taker(interview, person=person)
        fields = AnswerForm.parse(request.POST)
        try:
            _answer(person, interview, **fields)
        except Refusal as refusal:
            return _render_refused_answer(request, interview, refusal, fields)
        if not request.htmx:
            return redirect(interview)
    step = taking.resume_interview(interview=interview, person=person) if interview.by_hand else None
    if step:
        return _render_prompt(request, interview, step)
    if request.htmx:
        return HttpResponseClientRedirect(interview.get_absolute_url())
    return _render_report(request, interview)


@require_POST
@once_per_submission
def change(request: HttpRequest, slug: str) -> HttpResponse:
    """Offer one of the visitor's interviews to the judges, withdraw it, or delete it."""
    person = get_current_person(request)
    interview = interviews.get_own_interview(person, slug)
    action = ChangeForm.parse(request.POST)["action"]
    if action == "delete":
        taking.delete_interview(interview=interview, person=person)
        messages.success(request, "The interview has been deleted.")
        return redirect("interviews")
    taking.set_offered(interview=interview, person=person, offered=action == "offer")
    return redirect(f"{interview.get_absolute_url()}#judges")


def _answer(
    person: Person, interview: Interview, *, position: int, opening: str, text: str, skip: bool
) -> None:
    answer = "" if skip else add_opening(opening, text)
    if not answer and not skip:
        raise Refusal("Write an answer, or skip this one.")
    taking.answer_prompt(interview=interview, person=person, position=position, text=answer)


def _render_prompt(
    request: HtmxRequest, interview: Interview, step: Step, *, status: int = 200, **extra_context: object
) -> HttpResponse:
    context = {
        "interview": interview,
        "step": step,
        "size": interview.steps.count(),
        "max_length": MAX_TYPED_LENGTH,
        **extra_context,
    }
    template = "interview/prompt.html" if request.htmx else "interview/take.html"
    return render(request, template, context, status=status)


def _render_refused_answer(
    request: HtmxRequest, interview: Interview, refusal: Refusal, typed: dict[str, Any]
) -> HttpResponse:
    """Say why an answer was not saved, without losing what was typed, and give a way to go on."""
    if interview.steps.filter(position=typed["position"], answered_at__isnull=False).exists():
        context = {"interview": interview, "typed": typed}
        if request.htmx:
            return render(request, "interview/already_answered.html", context)
        return render(request, "interview/take.html", context, status=HTTPStatus.CONFLICT)
    step = interviews.get_current_step(interview)
    # With htmx the form stays as it is, and the refusal appears above it.
    if request.htmx or step is None or step.position != typed["position"]:
        raise refusal
    return _render_prompt(request, interview, step, status=refusal.status, refusal=refusal, typed=typed)


@metered
def _render_report(request: HttpRequest, interview: Interview) -> HttpResponse:
    steps = list(interview.steps.exclude(answered_at=None))
    verdict = judgments.summarize_judgments(interview)
    _, lsa_advice = profiles.load_lsa_space()
    context = {
        "interview": interview,
        "is_owner": permissions.is_owner(get_current_person(request), interview),
        "blocked_for_good": flags.is_blocked_for_good(interview),
        "has_answers": any(step.answer for step in steps),
        "steps": steps,
        "returns": [(step, steps[step.returns_to - 1]) for step in steps if step.returns_to],
        "profile": profiles.build_profile(steps),
        "lsa_advice": lsa_advice,
        "scores": SCORES,
        "verdict": verdict,
        "judges": judgments.measure_judges() if verdict else None,
        "framings": framing.measure_framing_effects(also=interview),
        **THRESHOLDS,
    }
    return render(request, "interview/report.html", context)
