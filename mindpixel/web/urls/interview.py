"""The addresses of the interview."""

from django.urls import path

from mindpixel.web.views.interview import flags, judging, prompts, taking

urlpatterns = [
    path("interview/", taking.index, name="interviews"),
    path("interview/judge/", judging.judge, name="interview-judge"),
    path("interview/prompts/", prompts.catalogue, name="interview-prompts"),
    path("interview/flags/", flags.index, name="interview-flags"),
    path("interview/flags/<int:interview_id>/", flags.review, name="interview-review"),
    path("interview/<str:slug>/", taking.interview, name="interview"),
    path("interview/<str:slug>/change/", taking.change, name="interview-change"),
]
