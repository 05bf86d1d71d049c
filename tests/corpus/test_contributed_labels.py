"""A contribution's language and topic are shown to everyone, as its text is."""

import pytest

from mindpixel.corpus.actions import caching, moderating
from mindpixel.corpus.models import Decision
from tests.support import make

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    "language", ["pl", "yue", "zh_Hant", "pt-BR", "es-419", "sr-latn-rs", "iw", "de-1996"]
)
def test_a_real_language_is_not_held(language):
    assert make.question(language=language).status == "open"


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"language": "en-shit"}, "matched “shit”"),
        ({"language": "buy-pills"}, "“buy-pills” is not a known"),
        ({"language": "en-us-idiots"}, "not a known"),
        ({"language": "en-jerk"}, "not a known"),
        ({"language": "en-us-gb"}, "not a known"),
        ({"topic": "www.pills"}, "matched “www.”"),
        ({"topic": "Cheap pills"}, "matched “cheap pills”"),
    ],
)
def test_a_suspect_label_is_held_and_stays_off_the_voting_page(client, settings, fields, reason):
    settings.HOLD_WORDS = ["cheap pills"]
    make.pool()
    question = make.question(**fields)
    assert question.status == "held"
    assert reason in Decision.objects.get().note
    caching.CACHED_STATISTICS.rebuild()
    assert "another language" not in client.get("/vote/").text


def test_a_code_that_a_moderator_approved_works_like_any_other(client):
    first = make.question(language="qaa")
    moderating.approve_question(moderator=make.account(operator=True), question_id=first.pk)
    caching.CACHED_STATISTICS.rebuild()
    assert make.question(language="qaa").status == "open"
    assert len(client.get("/api/v1/questions?language=qaa").json()["results"]) == 2
