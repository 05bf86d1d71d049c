from django.core.management import call_command

from mindpixel.core.settling import NO, YES
from mindpixel.corpus.models import Question
from tests.support import make


def test_an_open_question_shows_no_votes_and_no_answer(api):
    question = make.votes(make.question(), [YES, YES, NO])
    shown = api(f"questions/{question.pk}")
    assert [shown[name] for name in ("status", "answer", "votes", "probability")] == [
        "open",
        None,
        None,
        None,
    ]
    shown = api(f"questions/{make.votes(question, [YES] * 4).pk}")
    assert (shown["answer"], shown["votes"]) == ("yes", {"yes": 6, "no": 1, "unsure": 0})


def test_an_import_is_listed_only_when_public(api):
    make.imported({"Is this private?": True}, topic="hidden")
    make.imported({"Is this public?": True}, topic="shown", public=True)
    assert [question["text"] for question in api("questions")["results"]] == ["Is this public?"]
    assert [topic["name"] for topic in api("topics")["results"]] == ["shown"]
    api(f"questions/{Question.objects.get(public=False).pk}", status=404)


def test_pages_follow_on_without_gaps(api):
    key = make.pool(4, 3, public=True)
    path, texts = "questions?limit=3&q=thing", []
    while path:
        page = api(path.removeprefix("http://testserver/api/v1/"))
        texts += [question["text"] for question in page["results"]]
        path = page["next"]
    assert texts == list(key)[::-1]
    assert api("questions?page=2", status=400)["code"] == "unknown_field"


def test_stats_with_too_little_data_show_no_number(api):
    make.settled()
    stats = api("stats")
    assert (stats["settled"], stats["votes"], stats["voters"]) == (1, 5, 5)
    assert stats["agreement"]["fleiss_kappa"]["value"] is None
    assert stats["agreement"]["fleiss_kappa"]["reason"]
    assert stats["people"] == {"n": 0, "mean": None, "interval": None}


def test_the_schema_is_valid_and_lists_each_route_once(api, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema")
    paths = api("schema")["paths"]
    assert "/api/v1/batteries/{id}/answers" in paths
    assert not any(path.endswith("/") for path in paths)
