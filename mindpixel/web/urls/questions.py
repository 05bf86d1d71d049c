"""The addresses for writing and browsing questions."""

from django.urls import path

from mindpixel.web.views import contribute, questions

urlpatterns = [
    path("contribute/", contribute.contribute, name="contribute"),
    path("contribute/similar/", contribute.similar, name="similar"),
    path("questions/", questions.browse, name="questions"),
    path("questions/<int:question_id>/", questions.question, name="question"),
    path("questions/<int:question_id>/correct/", contribute.correct, name="correct-question"),
    path("questions/<int:question_id>/withdraw/", contribute.withdraw, name="withdraw-question"),
]
