"""Taking the interview by hand, its report, judging, and staff's prompts."""

import re

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect

from mindpixel.core.errors import Refusal
from mindpixel.core.text import MAX_ANSWER_LENGTH
from mindpixel.interview.actions import judging, prompts, taking
from mindpixel.interview.models import SCALE_HINTS, SCALES, Interview, Phase, Prompt
from mindpixel.interview.models import Form as Length
from mindpixel.interview.queries import findings, interviews, profiles
from mindpixel.people.actions import rate_limits
from mindpixel.people.rules.addresses import site_url
from mindpixel.web.forms import Form, choice, row_id
from mindpixel.web.metering import metered
from mindpixel.web.views.moderate import for_moderators
from mindpixel.web.visitors import visitor


class StartForm(Form):
    form = forms.ChoiceField(choices=Length.choices)


class AnswerForm(Form):
    position = forms.IntegerField()
    opening = choice({"yes": "Yes", "no": "No"}, required=False)
    text = forms.CharField(required=False)
    skip = forms.BooleanField(required=False)


class ChangeForm(Form):
    action = choice({name: name for name in ("offer", "withdraw", "delete")})


class JudgmentForm(Form):
    guess = choice({"human": True, "machine": False})

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        self.fields.update({name: forms.IntegerField() for name in SCALES})


class PromptForm(Form):
    phase = forms.ChoiceField(choices=Phase.choices)
    text = forms.CharField(label="Prompt", widget=forms.Textarea({"rows": 4}))


class RetireForm(Form):
    retire = row_id()


@require_http_methods(["GET", "HEAD", "POST"])
@metered
def index(request: HttpRequest) -> HttpResponse:
    person = visitor(request)
    if request.method == "POST":
        fields = StartForm.parse(request.POST)
        rate_limits.spend(request, rate_limits.INTERVIEWS, person)
        return redirect(taking.start_interview(person=person, by_hand=True, **fields))
    context = {
        "interviews": interviews.interviews_of(person)[:50],
        "framings": findings.framing_effects(),
        "judges": findings.judges(),
        "site": site_url(request),
    }
    return render(request, "interview/index.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def interview(request: HttpRequest, slug: str) -> HttpResponse:
    found, htmx = interviews.get_visible_interview(visitor(request), slug), "HX-Request" in request.headers
    if request.method == "POST":
        if not found.by_hand:
            raise Refusal("A machine answers through the API.")
        fields = AnswerForm.parse(request.POST)
        text = "" if fields["skip"] else _with_opening(fields["opening"], fields["text"])
        if not (text or fields["skip"]):
            raise Refusal("Write an answer, or skip this one.")
        taking.answer_prompt(interview=found, position=fields["position"], text=text)
        if not htmx:
            return redirect(found)
    if found.by_hand and (step := taking.resume_interview(found)):
        context = {
            "interview": found,
            "step": step,
            "size": found.steps.count(),
            "max_length": MAX_ANSWER_LENGTH - 5,
        }
        return render(request, "interview/prompt.html" if htmx else "interview/take.html", context)
    return HttpResponseClientRedirect(found.get_absolute_url()) if htmx else _report(request, found)


@require_POST
def change(request: HttpRequest, slug: str) -> HttpResponse:
    found, action = (
        interviews.get_own_interview(visitor(request), slug),
        ChangeForm.parse(request.POST)["action"],
    )
    if action == "delete":
        taking.delete_interview(interview=found)
        messages.success(request, "The interview has been deleted.")
        return redirect("interviews")
    taking.set_offered(interview=found, offered=action == "offer")
    return redirect(f"{found.get_absolute_url()}#judges")


@require_http_methods(["GET", "HEAD", "POST"])
def judge(request: HttpRequest) -> HttpResponse:
    person = visitor(request)
    if request.method != "POST":
        scales = [(name, title, SCALE_HINTS[name]) for name, title in SCALES.items()]
        context = {"case": interviews.next_case(person), "scales": scales, "scores": range(1, 6)}
        return render(request, "interview/judge.html", context)
    rate_limits.spend(request, rate_limits.VOTES, person)
    ticket = request.POST.get("ticket", "")
    if "pass" in request.POST:
        judging.pass_by(person=person, ticket=ticket, flagged=request.POST["pass"] == "flag")
    else:
        scores = JudgmentForm.parse(request.POST)
        human = judging.judge(person=person, ticket=ticket, human=scores.pop("guess"), scores=scores)
        messages.info(request, f"Thank you. That one came from {'a person' if human else 'a machine'}.")
    return redirect("interview-judge")


@require_http_methods(["GET", "HEAD", "POST"])
@for_moderators
def catalogue(request: HttpRequest) -> HttpResponse:
    if "retire" in request.POST:
        prompts.retire(moderator=visitor(request), prompt_id=RetireForm.parse(request.POST)["retire"])
        return redirect("interview-prompts")
    form = PromptForm(request.POST or None)
    if form.is_valid():
        try:
            prompts.add(moderator=visitor(request), **form.cleaned_data)
            return redirect("interview-prompts")
        except Refusal as refusal:
            form.add_error(None, refusal.detail)
    return render(
        request,
        "interview/prompts.html",
        {"form": form, "added": Prompt.objects.filter(retired=False).order_by("pk")},
    )


def _with_opening(opening: str, text: str) -> str:
    """Someone who ticks Yes may also write it, and "Yes. Yes" would mark them out to a judge."""
    if not opening or re.match(rf"{opening}\s*([,.;:!]|because|$)", text, re.IGNORECASE):
        return text
    return f"{opening}. {text}".strip()


@metered
def _report(request: HttpRequest, found: Interview) -> HttpResponse:
    steps, verdict = list(found.steps.exclude(answered_at=None)), findings.verdict(found)
    context = {
        "interview": found,
        "own": interviews.owns(visitor(request), found),
        "steps": steps,
        "returns": [(step, steps[step.returns_to - 1]) for step in steps if step.returns_to],
        "profile": profiles.profile(steps),
        "no_lsa": profiles.space()[1],
        "verdict": verdict,
        "judges": findings.judges() if verdict else None,
        "framings": findings.framing_effects(also=found),
    }
    return render(request, "interview/report.html", context)
