"""The pages for taking the interview, reading its report, judging it, and adding prompts to it."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect

from mindpixel.core.errors import Refusal
from mindpixel.interview.actions import judging, prompts, taking
from mindpixel.interview.models import SCALE_HINTS, SCALES, SCORES, Interview, Phase
from mindpixel.interview.models import Form as Length
from mindpixel.interview.queries import framing, interviews, judgments, profiles
from mindpixel.interview.queries.prompts import list_added_prompts
from mindpixel.interview.rules import permissions
from mindpixel.interview.rules.answers import MAX_TYPED_LENGTH, add_opening
from mindpixel.interview.rules.planning import count_prompts
from mindpixel.people.actions import rate_limits
from mindpixel.people.models import Person
from mindpixel.people.rules.addresses import site_url
from mindpixel.web.forms import Form, choice_field, id_field
from mindpixel.web.metering import metered
from mindpixel.web.views.moderate import for_moderators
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


class JudgmentForm(Form):
    guess = choice_field({"human": True, "machine": False})

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        self.fields.update({name: forms.IntegerField() for name in SCALES})


class PromptForm(Form):
    phase = forms.ChoiceField(choices=Phase.choices)
    text = forms.CharField(label="Prompt", widget=forms.Textarea({"rows": 4}))


class RetireForm(Form):
    retire = id_field()


@require_http_methods(["GET", "HEAD", "POST"])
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
        _answer(person, interview, request.POST)
        if not request.htmx:
            return redirect(interview)
    step = taking.resume_interview(interview=interview, person=person) if interview.by_hand else None
    if step:
        context = {
            "interview": interview,
            "step": step,
            "size": interview.steps.count(),
            "max_length": MAX_TYPED_LENGTH,
        }
        return render(request, "interview/prompt.html" if request.htmx else "interview/take.html", context)
    if request.htmx:
        return HttpResponseClientRedirect(interview.get_absolute_url())
    return _render_report(request, interview)


@require_POST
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


@require_http_methods(["GET", "HEAD", "POST"])
def judge(request: HttpRequest) -> HttpResponse:
    """Show the visitor an interview to judge, and take their judgment."""
    person = get_current_person(request)
    if request.method != "POST":
        scales = [(name, title, SCALE_HINTS[name]) for name, title in SCALES.items()]
        context = {"case": interviews.choose_next_case(person), "scales": scales, "scores": SCORES}
        return render(request, "interview/judge.html", context)
    rate_limits.spend(request, rate_limits.VOTES, person)
    ticket = request.POST.get("ticket", "")
    if "pass" in request.POST:
        judging.skip_case(person=person, ticket=ticket, flagged=request.POST["pass"] == "flag")
    else:
        fields = JudgmentForm.parse(request.POST)
        scores = {name: fields[name] for name in SCALES}
        was_human = judging.judge_case(person=person, ticket=ticket, human=fields["guess"], scores=scores)
        messages.info(request, f"Thank you. That one came from {'a person' if was_human else 'a machine'}.")
    return redirect("interview-judge")


@require_http_methods(["GET", "HEAD", "POST"])
@for_moderators
def catalogue(request: HttpRequest) -> HttpResponse:
    """List the prompts that staff have added, and add or retire one."""
    moderator = get_current_person(request)
    if "retire" in request.POST:
        prompts.retire_prompt(moderator=moderator, prompt_id=RetireForm.parse(request.POST)["retire"])
        return redirect("interview-prompts")
    form = PromptForm(request.POST or None)
    if form.is_valid():
        try:
            prompts.add_prompt(moderator=moderator, **form.cleaned_data)
            return redirect("interview-prompts")
        except Refusal as refusal:
            form.add_error(None, refusal.detail)
    return render(request, "interview/prompts.html", {"form": form, "added": list_added_prompts()})


def _answer(person: Person, interview: Interview, data: QueryDict) -> None:
    # This comes before the form is read, so that a machine's page always gives the same advice.
    permissions.require_taker(interview, person=person)
    fields = AnswerForm.parse(data)
    text = "" if fields["skip"] else add_opening(fields["opening"], fields["text"])
    if not text and not fields["skip"]:
        raise Refusal("Write an answer, or skip this one.")
    taking.answer_prompt(interview=interview, person=person, position=fields["position"], text=text)


@metered
def _render_report(request: HttpRequest, interview: Interview) -> HttpResponse:
    steps = list(interview.steps.exclude(answered_at=None))
    verdict = judgments.summarize_judgments(interview)
    _, lsa_advice = profiles.load_lsa_space()
    context = {
        "interview": interview,
        "is_owner": permissions.is_owner(get_current_person(request), interview),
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
