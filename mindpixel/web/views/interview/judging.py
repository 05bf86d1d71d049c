"""The page on which a visitor judges the interviews that were offered."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from mindpixel.core.errors import Conflict, Expired
from mindpixel.interview.actions import judging
from mindpixel.interview.models import SCALE_HINTS, SCALES, SCORES
from mindpixel.interview.queries import interviews
from mindpixel.people.actions import rate_limits
from mindpixel.people.models import Person
from mindpixel.web.forms import Form, choice_field
from mindpixel.web.visitors import get_current_person


class JudgmentForm(Form):
    guess = choice_field({"human": True, "machine": False})

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        self.fields.update({name: forms.IntegerField() for name in SCALES})


@require_http_methods(["GET", "HEAD", "POST"])
def judge(request: HttpRequest) -> HttpResponse:
    """Show the visitor an interview to judge. Take their judgment, and give them the next one."""
    person = get_current_person(request)
    if request.method != "POST":
        return _render_next_case(request, person)
    rate_limits.spend(request, rate_limits.VOTES, person)
    try:
        reply = _store_reply(person, request.POST)
    except Expired as refusal:
        reply = refusal.detail
    except Conflict as refusal:
        messages.warning(request, refusal.detail)
        return _render_next_case(request, person, status=refusal.status)
    messages.info(request, reply)
    return redirect("interview-judge")


def _store_reply(person: Person, data: QueryDict) -> str:
    """Store the judge's scores, skip or flag, and return what to tell them."""
    ticket = data.get("ticket", "")
    if data.get("pass") == "flag":
        judging.skip_case(person=person, ticket=ticket, flagged=True)
        return "Thank you. You flagged that one for the moderators."
    if "pass" in data:
        judging.skip_case(person=person, ticket=ticket, flagged=False)
        return "You skipped that one."
    fields = JudgmentForm.parse(data)
    scores = {name: fields[name] for name in SCALES}
    was_human = judging.judge_case(person=person, ticket=ticket, human=fields["guess"], scores=scores)
    return f"Thank you. That one came from {'a person' if was_human else 'a machine'}."


def _render_next_case(request: HttpRequest, person: Person, status: int = 200) -> HttpResponse:
    scales = [(name, title, SCALE_HINTS[name]) for name, title in SCALES.items()]
    context = {"case": interviews.choose_next_case(person), "scales": scales, "scores": SCORES}
    return render(request, "interview/judge.html", context, status=status)
