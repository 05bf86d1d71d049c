"""Writing a question."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from mindpixel.core.errors import Refusal
from mindpixel.core.text import DEFAULT_LANGUAGE, DEFAULT_TOPIC, MAX_LENGTH, MIN_LENGTH
from mindpixel.corpus.actions import contributing
from mindpixel.corpus.models import Question
from mindpixel.corpus.queries import questions, search
from mindpixel.corpus.rules import starter
from mindpixel.people.actions import rate_limits
from mindpixel.web import shown_answers
from mindpixel.web.errors import with_rate_limit_status
from mindpixel.web.forms import Form, choice_field
from mindpixel.web.visitors import get_current_person


def _topic_choices() -> list[tuple[str, str]]:
    names = sorted({item.topic for item in starter.load_mindpixels()})
    return [(name, name.title()) for name in [DEFAULT_TOPIC, *names]]


class ContributeForm(Form):
    text = forms.CharField(
        label="Your question", help_text=f"{MIN_LENGTH} to {MAX_LENGTH} characters, in any script."
    )
    answer = choice_field({"yes": True, "no": False}, label="Its answer", widget=forms.RadioSelect)
    topic = forms.ChoiceField(choices=_topic_choices, required=False)
    language = forms.CharField(
        initial=DEFAULT_LANGUAGE, required=False, help_text="A code such as en, es or zh."
    )


@require_http_methods(["GET", "HEAD", "POST"])
def contribute(request: HttpRequest) -> HttpResponse:
    """Show the form for a new question, or add the question."""
    person = get_current_person(request)
    form = ContributeForm(request.POST if request.method == "POST" else None)
    existing = refused = None
    if form.is_valid():
        try:
            rate_limits.spend(request, rate_limits.QUESTIONS, person)
            question = contributing.contribute_question(person=person, **form.cleaned_data)
        except Refusal as refusal:
            refused = refusal
            form.add_error(None, refusal.detail)
            if isinstance(refusal, contributing.DuplicateQuestion):
                existing = questions.questions_visible_to(person).filter(pk=refusal.existing.pk).first()
        else:
            messages.success(request, "Thank you. Your question is in.")
            return redirect("question", question.pk)
    context = {
        "form": form,
        "existing": existing,
        "similar": _suggest_similar(request, request.POST.get("text", "")),
    }
    return with_rate_limit_status(render(request, "questions/contribute.html", context), refused)


@require_safe
def similar(request: HttpRequest) -> HttpResponse:
    """Suggest existing questions while the visitor types, as a fragment for htmx."""
    return render(
        request, "questions/similar.html", {"similar": _suggest_similar(request, request.GET.get("text", ""))}
    )


def _suggest_similar(request: HttpRequest, text: str) -> list[Question]:
    suggestions = search.similar_questions(text[:MAX_LENGTH])
    shown_answers.remember_questions(request, suggestions)
    return suggestions
