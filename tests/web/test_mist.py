import pytest
from django.test import Client

from mindpixel.corpus.models import SeenQuestion, Vote
from mindpixel.mist.models import Result
from mindpixel.mist.queries import people_scores
from tests.support import make
from tests.support.pages import field, shown_question, words


@pytest.fixture
def key(db):
    return make.pool(15, 15)


def send(client, page, answer):
    return client.post(
        page.request["PATH_INFO"], {"position": field(page, "position"), "answer": answer}, follow=True
    )


def finish(client, page, key, *, wrong=0):
    while 'id="question"' in page.text:
        page = send(client, page, "yes" if key[shown_question(page)] != (wrong > 0) else "no")
        wrong -= 1
    return page


def start(client):
    return client.post("/mist/", {"size": 20}, follow=True)


def test_a_reload_a_double_tap_and_a_step_back_lose_nothing(client, key):
    first = start(client)
    second = send(client, first, "yes")
    for page in (send(client, first, "no"), client.get(first.request["PATH_INFO"])):
        assert shown_question(page) == shown_question(second)
    assert "at question 2 of 20" in words(client.get("/mist/"))
    page = send(client, second, "back")
    assert shown_question(page) == shown_question(first)
    assert "You got 20 of 20" in words(finish(client, page, key))
    assert not Vote.objects.exists()


def test_the_result_shows_its_interval_and_where_the_taker_differed(client, key):
    first = start(client)
    page = finish(client, first, key, wrong=1)
    assert "95%, above chance" in words(page)
    assert "76% to 99%" in words(page)
    assert shown_question(first) in words(page)
    assert Result.objects.get().battery_id not in page.text
    assert "A person got 19 of 20" in words(Client().get(page.request["PATH_INFO"]))


def test_a_test_and_its_retrial_belong_to_their_taker(client, key):
    page = start(client)
    assert Client().get(page.request["PATH_INFO"]).status_code == 404
    path = finish(client, page, key).request["PATH_INFO"]
    assert Client().post(path + "retrial/").status_code == 403
    page = finish(client, client.post(path + "retrial/", follow=True), key, wrong=2)
    assert "90% of the 20 answers were the same" in words(page)
    assert "after the key was shown" in words(page)


def test_taking_a_bots_test_sets_the_two_side_by_side(client, key):
    bot = make.result(lambda _: "yes", size=20, run={"model": "Yes-bot"})
    page = words(finish(client, client.post(f"/results/{bot.pk}/same/", follow=True), key))
    assert "You Yes-bot Correct 20 of 20 10 of 20" in page
    assert "p = 0.002" in page


def test_only_results_on_the_same_items_are_compared(client, key):
    one, other = make.result(size=2), make.result(size=4)
    same = make.result(same_as=one.pk)
    assert (
        "Side by side" in client.get(one.get_absolute_url(), {"versus": f"http://x/results/{same.pk}/"}).text
    )
    assert (
        "on the same items can be compared" in client.get(one.get_absolute_url(), {"versus": other.pk}).text
    )


def test_opening_anothers_answers_keeps_them_out_of_your_deals(client, key):
    client.post(f"/results/{make.result(size=4).pk}/seen/")
    assert SeenQuestion.objects.count() == 4


def test_the_line_for_people_uses_first_results_by_hand(client, key):
    make.result(size=20)
    make.result(size=18, person=make.guest(), by_hand=True)
    for n in range(5):
        assert people_scores.get_people_scores() == (n, None, None, ())
        person = make.guest()
        make.result(lambda item, n=n: item.answer if n else True, size=20, person=person, by_hand=True)
        make.result(lambda _: None, size=20, person=person, by_hand=True)
    assert "People average 90%" in words(client.get(Result.objects.first().get_absolute_url()))


def test_a_small_site_offers_the_sizes_that_fit(client, db):
    assert "does not have them yet" in words(client.get("/mist/"))
    make.pool(25, 30)
    assert [size for size in (20, 50, 100) if f'value="{size}"' in client.get("/mist/").text] == [20, 50]


def test_the_last_answer_can_be_changed_until_the_test_is_finished(client, key):
    page = start(client)
    path = page.request["PATH_INFO"]
    for _ in range(19):
        client.post(path, {"position": 21, "answer": "finish"})
        page = send(client, page, "yes" if key[shown_question(page)] else "no")
    assert 'name="review"' in page.text
    right, wrong = ("yes", "no") if key[shown_question(page)] else ("no", "yes")
    for _ in range(2):
        page = client.post(path, {"position": 20, "answer": wrong, "review": "on"}, follow=True)
    assert f"Your last answer is {wrong}." in words(page)
    assert "at question 20 of 20" in words(client.get("/mist/"))
    assert not Result.objects.exists()
    send(client, page, "back")
    assert field(send(client, page, "back"), "position") == "20"
    page = client.post(path, {"position": 20, "answer": right, "review": "on"}, follow=True)
    for answer in ("finish", "finish", "back"):
        assert "You got 20 of 20" in words(send(client, page, answer))
    assert Result.objects.get().battery.all_answered
