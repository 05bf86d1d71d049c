import pytest

from mindpixel.cli.main import main
from mindpixel.core.errors import NotFound, Refusal
from mindpixel.interview.actions import taking
from mindpixel.interview.models import Interview, Step
from mindpixel.interview.queries import framing
from mindpixel.mist.actions import machines
from mindpixel.upkeep.deleting import delete_person
from mindpixel.upkeep.sweeping import sweep
from tests.support import make
from tests.support.downloads import personal_data
from tests.support.pages import field, words

pytestmark = pytest.mark.django_db


def test_a_person_answers_skips_resumes_and_gets_a_report(client, clock):
    path = client.post("/interview/", {"form": "short"}).url
    clock.shift(40)
    for _ in range(2):
        client.post(
            path, {"position": 1, "text": "When I was 12 I <b>loved</b> that photo.\r\n\r\nIt was hotter."}
        )
    assert client.post(path, {"position": 2}).status_code == 400
    clock.shift(30 * 86400)
    sweep()
    assert field(client.get(path), "position") == "2"
    clock.shift(10)
    client.post(path, {"position": 2, "opening": "no", "text": "Yes would be rash."})
    for position in (3, 4, 5):
        page = client.post(path, {"position": position, "skip": "on", "text": "unsent"}, follow=True)
    first, second, *_ = Step.objects.all()
    assert (first.seconds, second.seconds, second.said_yes) == (40, 10, False)
    text = words(page)
    assert "Emotion loved Senses hotter Creativity None" in text
    assert "unsent" not in text
    assert "<b>loved" not in page.text
    assert all(
        part in text for part in ("score as machine-like", "misquoted this on purpose", "lexicon build")
    )


def test_the_actions_refuse_anyone_but_the_owner():
    interview = make.interview(by_hand=True, person=make.guest())
    stranger = make.guest()
    with pytest.raises(NotFound):
        taking.set_offered(interview=interview, person=stranger, offered=True)
    for credentials in ({}, {"person": stranger}, {"key": interview.key}):
        with pytest.raises(NotFound):
            taking.delete_interview(interview=interview, **credentials)
    interview.refresh_from_db()
    assert not interview.offered


def test_deleting_a_machines_interview_needs_its_own_key():
    interview, other = taking.start_interview(), taking.start_interview()
    for credentials in ({}, {"person": make.guest()}, {"key": interview.slug}, {"key": other.key}):
        with pytest.raises(NotFound):
            taking.delete_interview(interview=interview, **credentials)
    taking.delete_interview(interview=interview, key=interview.key)
    assert list(Interview.objects.all()) == [other]


def test_only_the_taker_can_answer_or_resume():
    owner = make.guest()
    by_person = taking.start_interview(person=owner, by_hand=True)
    by_machine = taking.start_interview(person=owner)
    for interview, credentials in (
        (by_person, {}),
        (by_person, {"person": make.guest()}),
        (by_person, {"key": by_person.key}),
        (by_machine, {}),
        (by_machine, {"person": owner}),
        (by_machine, {"key": by_machine.slug}),
    ):
        with pytest.raises(Refusal):
            taking.answer_prompt(interview=interview, position=1, text="Mine.", **credentials)
        with pytest.raises(Refusal):
            taking.resume_interview(interview=interview, **credentials)
    assert not Step.objects.exclude(answered_at=None).exists()


def post(client, path, body, **options):
    return client.post(f"/api/v1/interviews{path}", body, "application/json", **options)


def test_a_machine_takes_the_same_interview_through_the_api(client):
    _, key = machines.register_machine(owner=make.account(), name="bot", version="2")
    document = post(client, "", {"form": "full"}, headers={"Authorization": f"Bearer {key}"}).json()
    answers = f"/{document['id']}/answers"
    assert document["id"] not in document["url"]
    assert document["profile"] is None
    for body in (
        {"position": 2, "answer": "x"},
        {"position": 1},
        {"position": 1, "answer": 5},
        {"position": 1, "answer": "x" * 5001},
    ):
        assert post(client, answers, body).status_code == 400
    while prompt := document["prompt"]:
        assert set(prompt) == {"position", "phase", "text"}
        answer = None if prompt["position"] == 3 else "<think>sad?</think>**Yes**, I\0 was happy."
        document = post(client, answers, {"position": prompt["position"], "answer": answer}).json()
    assert post(client, answers, {"position": 3, "answer": None}).json() == document
    assert post(client, answers, {"position": 3, "answer": "Late"}).json()["code"] == "already_answered"
    assert document["profile"][-1]["markers"]["emotion"] == ["happy"] * 24
    assert Step.objects.filter(said_yes=True).count() == 5
    page = client.get(document["url"])
    assert "Interview: bot 2" in page.text
    assert document["id"] not in page.text
    assert client.delete(f"/api/v1/interviews/{document['id']}").status_code == 204
    assert not Step.objects.exists()


def test_the_framing_effect_is_shown_for_people_and_for_each_machine(client, settings):
    for _ in range(14):
        make.interview(
            lambda step: "No." if step.framing else "Yes.", form="full", by_hand=True, person=make.guest()
        )
        steady = make.interview(lambda step: "Yes.", form="full", run={"model": "steady"})
    make.interview(run={"model": "once"})
    people, machine, once = framing.measure_framing_effects()
    assert (people.label, people.effect, machine.label, machine.effect, once.effect) == (
        "People",
        1,
        "steady",
        0,
        None,
    )
    assert people.interval[0] > 0 > machine.interval[0]
    assert "+100" in client.get("/interview/").text
    settings.SITE_URL = "http://testserver"
    assert [row.label for row in framing.measure_framing_effects()] == ["People"]
    assert [row.label for row in framing.measure_framing_effects(also=steady)] == ["People", "steady"]


def test_answers_are_downloaded_and_deleted_with_their_author():
    person = make.guest()
    make.interview(lambda step: "A secret", by_hand=True, person=person, offer=True)
    make.judgment()
    assert personal_data(person)["interviews"][0]["answers"][0]["answer"] == "A secret"
    delete_person(person=person)
    assert not Step.objects.exists()


def test_the_sweep_drops_only_what_was_abandoned(clock):
    finished = make.interview()
    abandoned = taking.start_interview()
    taking.answer_prompt(interview=abandoned, key=abandoned.key, position=1, text="Then it crashed.")
    taking.start_interview(person=make.guest(), by_hand=True)
    clock.shift(8 * 86400)
    sweep()
    assert list(Interview.objects.all()) == [finished]


def test_with_a_lexicon_the_report_has_the_lsa_measure(client, site_home):
    interview = make.interview(lambda step: step.text)
    (site_home / "corpus.txt").write_text("".join(f"{step.text}\n\n" for step in interview.steps.all()) * 3)
    main(["lexicon", "build", str(site_home / "corpus.txt")])
    assert client.get(f"/api/v1/interviews/{interview.key}").json()["profile"][-1]["lsa"] == pytest.approx(1)
    assert "lexicon build" not in client.get(interview.get_absolute_url()).text
