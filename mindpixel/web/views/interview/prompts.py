"""The moderators' page for adding prompts to the interview."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from mindpixel.core.errors import Refusal
from mindpixel.interview.actions import prompts
from mindpixel.interview.models import Phase
from mindpixel.interview.queries.prompts import list_added_prompts
from mindpixel.web.forms import Form, id_field
from mindpixel.web.submissions import allow_retry, once_per_submission
from mindpixel.web.views.moderate import for_moderators
from mindpixel.web.visitors import get_current_person


class PromptForm(Form):
    phase = forms.ChoiceField(choices=Phase.choices)
    text = forms.CharField(label="Prompt", widget=forms.Textarea({"rows": 4}))


class RetireForm(Form):
    retire = id_field()


@require_http_methods(["GET", "HEAD", "POST"])
@once_per_submission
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
    context = {"form": form, "added": list_added_prompts()}
    return allow_retry(render(request, "interview/prompts.html", context))
