"""Writing a question, and correcting or withdrawing it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from mindpixel.core.errors import Conflict, Refusal
from mindpixel.core.languages import parse_language, seems_mislabelled
from mindpixel.core.text import DEFAULT_LANGUAGE, DEFAULT_TOPIC, MAX_LENGTH, MIN_LENGTH
from mindpixel.corpus.actions import contributing, correcting
from mindpixel.corpus.models import Question
from mindpixel.corpus.queries import questions, search
from mindpixel.corpus.rules import starter
from mindpixel.corpus.rules.permissions import why_author_cannot_change
from mindpixel.people.actions import rate_limits
from mindpixel.web import languages, shown_answers
from mindpixel.web.errors import with_rate_limit_status
from mindpixel.web.forms import Form, choice_field, id_field
from mindpixel.web.submissions import allow_retry, once_per_submission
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
    # The page offers a list, but any name or code is accepted.
    language = forms.CharField(required=False)

    def clean_language(self) -> str:
        try:
            return parse_language(self.cleaned_data["language"] or self.initial["language"])
        except Refusal as refusal:
            raise forms.ValidationError(refusal.detail) from None


class HintsForm(Form):
    correcting = id_field(required=False)


@once_per_submission
@require_http_methods(["GET", "HEAD", "POST"])
def contribute(request: HttpRequest) -> HttpResponse:
    """Show the form for a new question, or add the question."""
    person, template = get_current_person(request), "questions/contribute.html"
    if request.method != "POST":
        return _show_form(request, template, ContributeForm(initial={"language": _writing_language(request)}))
    form = ContributeForm(request.POST, initial={"language": DEFAULT_LANGUAGE})
    if not form.is_valid():
        return _show_form(request, template, form)
    try:
        rate_limits.spend(request, rate_limits.QUESTIONS, person)
        question = contributing.contribute_question(person=person, **form.cleaned_data)
    except Refusal as refusal:
        if isinstance(refusal, contributing.DuplicateQuestion) and refusal.is_own:
            messages.info(request, refusal.detail)
            return redirect("question", refusal.existing.pk)
        return _show_form(request, template, form, refusal=refusal)
    # This remembers the language, if the visitor changed it.
    _writing_language(request)
    messages.success(request, "Thank you. Your question is in.")
    return redirect("question", question.pk)


@once_per_submission
@require_http_methods(["GET", "HEAD", "POST"])
def correct(request: HttpRequest, question_id: int) -> HttpResponse:
    """Show an author the form to correct their question, or save the correction."""
    person, template = get_current_person(request), "questions/correct.html"
    old = questions.get_own_question(person, question_id)
    answer = {True: "yes", False: "no", None: None}[old.author_answer]
    initial = {"text": old.text, "answer": answer, "topic": old.topic, "language": old.language}
    if request.method != "POST":
        if reason := why_author_cannot_change(old, old.tally):
            messages.info(request, f"This question can no longer be changed. {reason}")
            return redirect("question", old.pk)
        return _show_form(request, template, ContributeForm(initial=initial), question=old)
    form = ContributeForm(request.POST, initial=initial)
    if not form.is_valid():
        return _show_form(request, template, form, question=old)
    try:
        rate_limits.spend(request, rate_limits.QUESTIONS, person)
        new = correcting.correct_question(person=person, question_id=old.pk, **form.cleaned_data)
    except Refusal as refusal:
        return _show_form(request, template, form, question=old, refusal=refusal)
    if new.language != old.language:
        languages.remember_language(request, new.language)
    messages.success(request, "Your correction is saved.")
    return redirect("question", new.pk)


@once_per_submission
@require_POST
def withdraw(request: HttpRequest, question_id: int) -> HttpResponse:
    """Withdraw the visitor's own question."""
    try:
        correcting.withdraw_question(person=get_current_person(request), question_id=question_id)
    except Conflict as refusal:
        messages.info(request, refusal.detail)
    else:
        messages.success(request, "Your question is withdrawn.")
    return redirect("question", question_id)


@require_safe
def similar(request: HttpRequest) -> HttpResponse:
    """Suggest existing questions and check the language while the visitor types, as a fragment for htmx."""
    language = request.GET.get("language", "")
    context = _build_hints(
        request,
        request.GET.get("text", ""),
        language=language and parse_language(language),
        leave_out=HintsForm.parse(request.GET)["correcting"],
    )
    return render(request, "questions/hints.html", context)


def _writing_language(request: HttpRequest) -> str:
    """Return the visitor's language. Anyone may write in theirs, even if the site has nothing in it yet."""
    return languages.get_language(request, usable=lambda code: True)


def _show_form(
    request: HttpRequest,
    template: str,
    form: ContributeForm,
    *,
    question: Question | None = None,
    refusal: Refusal | None = None,
) -> HttpResponse:
    """Render the form with what the visitor has typed, and with the reason if it was refused."""
    language, existing = form.initial["language"], None
    if form.is_bound:
        language = form.cleaned_data.get("language", language)
        form.data = {**request.POST.dict(), "language": language}
    form.fields["language"].widget = forms.Select(choices=languages.group_languages(request, language))
    if refusal:
        form.add_error(None, refusal.detail)
    if isinstance(refusal, contributing.DuplicateQuestion):
        visible = questions.questions_visible_to(get_current_person(request))
        existing = visible.filter(pk=refusal.existing.pk).first()
    hints = _build_hints(
        request, form["text"].value() or "", language=language, leave_out=question.pk if question else None
    )
    page = render(request, template, {"form": form, "question": question, "existing": existing, **hints})
    return allow_retry(with_rate_limit_status(page, refusal))


def _build_hints(request: HttpRequest, text: str, *, language: str, leave_out: int | None) -> dict[str, Any]:
    text = text[:MAX_LENGTH]
    suggestions = [question for question in search.similar_questions(text) if question.pk != leave_out]
    shown_answers.remember_questions(request, suggestions)
    mislabelled = language and seems_mislabelled(text, language)
    return {"similar": suggestions, "mislabelled_as": language if mislabelled else ""}
