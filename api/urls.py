"""The API's routes, which are served under /api/v1/."""

from collections.abc import Callable

from django.http import HttpResponseBase
from django.urls import path
from django.views.generic import TemplateView

from api.corpus import views as corpus
from api.interview import views as interview
from api.mist import boards
from api.mist import views as mist
from api.schema_view import SchemaView

ROUTES: dict[str, Callable[..., HttpResponseBase]] = {
    "batteries": mist.batteries,
    "batteries/<str:id>": mist.battery,
    "batteries/<str:id>/answers": mist.answers,
    "batteries/<str:id>/retrials": mist.retrials,
    "results/<str:id>": mist.result,
    "results/<str:id>/versus/<str:other_id>": mist.comparison,
    "interviews": interview.interviews,
    "interviews/<str:id>": interview.interview,
    "interviews/<str:id>/answers": interview.answers,
    "leaderboard": boards.leaderboard,
    "releases": boards.releases,
    "questions": corpus.questions,
    "questions/<int:id>": corpus.question,
    "topics": corpus.topics,
    "stats": corpus.stats,
    "schema": SchemaView.as_view(),
    "docs": TemplateView.as_view(template_name="pages/api.html"),
}

# Both forms are served, because a redirect would turn a client's POST into a GET.
urlpatterns = [path(route + slash, view) for route, view in ROUTES.items() for slash in ("", "/")]
