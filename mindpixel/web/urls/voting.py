"""The addresses for voting."""

from django.urls import path

from mindpixel.web.views import vote

urlpatterns = [
    path("vote/", vote.vote, name="vote"),
    path("vote/undo/", vote.undo, name="undo"),
    path("vote/flag/", vote.flag, name="flag"),
]
