"""Browsing the corpus."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from mindpixel.core.text import MAX_LENGTH, MAX_TOPIC_LENGTH
from mindpixel.corpus.models import Pool, Status
from mindpixel.corpus.queries import questions, search, statistics
from mindpixel.web import shown_answers
from mindpixel.web.forms import Form, row_id
from mindpixel.web.visitors import visitor

PAGE_SIZE = 40
STATUSES = (Status.SETTLED, search.PROVISIONAL, Status.OPEN, Status.CONTESTED)


class SearchForm(Form):
    q = forms.CharField(required=False, max_length=MAX_LENGTH)
    status = forms.ChoiceField(choices=[(status, status) for status in STATUSES], required=False)
    topic = forms.CharField(required=False, max_length=MAX_TOPIC_LENGTH)
    before = row_id(required=False)


@require_safe
def browse(request: HttpRequest) -> HttpResponse:
    asked = SearchForm.parse(request.GET)
    found, before = search.search_questions(
        words=asked["q"],
        status=asked["status"],
        topic=asked["topic"],
        before=asked["before"],
        limit=PAGE_SIZE,
    )
    shown_answers.remember_questions(request, found)
    context = {"asked": asked, "questions": found, "before": before, "statuses": STATUSES}
    return render(
        request, "questions/browse.html", {**context, "topics": statistics.get_statistics()["topics"]}
    )


@require_safe
def question(request: HttpRequest, question_id: int) -> HttpResponse:
    person = visitor(request)
    found = questions.get_question(questions.questions_visible_to(person), question_id)
    context = {
        "question": found,
        "own": bool(person.pk) and found.author_id == person.pk,
        "revealed": found.pool == Pool.PRACTICE or person.is_staff,
    }
    if "HX-Request" in request.headers:
        shown_answers.remember_questions(request, [found])
        return render(request, "questions/standing.html", context)
    alike = [other for other in search.similar_questions(found.text, limit=4) if other != found]
    shown_answers.remember_questions(request, [found, *alike])
    return render(request, "questions/question.html", {**context, "similar": alike})
