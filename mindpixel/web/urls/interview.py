"""The addresses of the interview."""

from django.urls import path

from mindpixel.web.views import interview

urlpatterns = [
    path("interview/", interview.index, name="interviews"),
    path("interview/judge/", interview.judge, name="interview-judge"),
    path("interview/prompts/", interview.catalogue, name="interview-prompts"),
    path("interview/<str:slug>/", interview.interview, name="interview"),
    path("interview/<str:slug>/change/", interview.change, name="interview-change"),
]
