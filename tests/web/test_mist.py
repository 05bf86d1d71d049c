import pytest
from django.test import Client

from mindpixel.corpus.models import SeenQuestion, Vote
from mindpixel.mist.models import Battery, Result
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


@pytest.mark.parametrize(
    ("wrong", "verdict"),
    [(20, "0%, below chance (p < 0.001)"), (12, "no better than chance"), (8, "not clearly above chance")],
)
def test_a_low_score_is_described_as_it_is(client, key, wrong, verdict):
    assert verdict in words(finish(client, start(client), key, wrong=wrong))


def test_a_second_tap_starts_no_second_test(client, key):
    result = finish(client, start(client), key).request["PATH_INFO"]
    for count, path in enumerate(("/mist/", f"{result}same/", f"{result}retrial/"), 2):
        form = {"csrfmiddlewaretoken": field(client.get("/mist/"), "csrfmiddlewaretoken"), "size": 20}
        assert client.post(path, form)["Location"] == client.post(path, form)["Location"]
        assert Battery.objects.count() == count


def test_a_test_its_line_for_people_and_its_citation_follow_the_language(client, key):
    polish = make.pool(12, 11, word="rzecz", language="pl")
    for _ in range(5):
        make.result(size=20, person=make.guest(), by_hand=True)
    assert field(client.get("/mist/", headers={"Accept-Language": "pl"}), "language") == "pl"
    assert field(client.get("/mist/?language=polski"), "language") == "pl"
    page = words(finish(client, start(client), polish))
    assert "finished a first test in Polish (polski) (1 so far)" in page
    assert "Language: Polish (pl)" in page
    assert people_scores.get_people_scores().n == 5


def test_a_language_that_cannot_be_balanced_says_what_is_missing(client, key):
    polish = make.pool(15, 8, word="rzecz", language="pl")
    make.pool(2, 1, word="Ding", language="de")
    assert field(client.get("/mist/", headers={"Accept-Language": "de"}), "language") == "en"
    assert "needs 8 more for yes and 9 more for no." in words(client.get("/mist/?language=de"))
    page = client.get("/mist/?language=pl")
    assert "It has 15 and 8, so it needs 2 more for no." in words(page)
    page = client.post("/mist/", {"size": field(page, "size")}, follow=True)
    assert "You got 16 of 16" in words(finish(client, page, polish))


def test_the_sender_alone_sees_the_results_of_friends_who_agreed(client, key):
    path = finish(client, start(client), key).request["PATH_INFO"]
    assert 'name="share"' in Client().get(path).text
    for form, wrong in (({"share": "on"}, 3), ({}, 5)):
        friend = Client()
        finish(friend, friend.post(f"{path}same/", form, follow=True), key, wrong=wrong)
    shared, private = (Result.objects.get(correct=correct) for correct in (17, 15))
    page = client.get(path)
    assert "You A person Correct 20 of 20 17 of 20" in words(page)
    assert private.pk not in page.text
    assert shared.pk not in friend.get(path).text
