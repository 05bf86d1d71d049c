import re

import pytest
from django.test import Client

from mindpixel.corpus.actions import moderating
from mindpixel.people.actions import accounts
from mindpixel.people.models import Person
from mindpixel.rooms.actions import creating, seating
from tests.support import make, rooms
from tests.support.browsers import Browser
from tests.support.pages import cast, field, words

pytestmark = pytest.mark.django_db


def secret(page):
    return re.search(r'id="secret">(.*?)<', page.text)[1]


def sign_up(client, name="Ada"):
    return secret(client.post("/account/sign-up/", {"name": name, "password": make.PASSWORD}))


def sign_in(client, password=make.PASSWORD):
    return client.post("/account/sign-in/", {"username": "ADA", "password": password}).status_code == 302


def test_a_guest_who_signs_up_keeps_everything_and_their_old_cookie_opens_nothing(client):
    client.post("/contribute/", {"text": "Is rain wet?", "answer": "yes"})
    old, elsewhere = Client(), Client()
    old.cookies["mindpixel_guest"] = client.cookies["mindpixel_guest"].value
    sign_up(client)
    assert sign_in(elsewhere)
    assert "Is rain wet?" in elsewhere.get("/me/").text
    old.post("/contribute/", {"text": "Is snow cold?", "answer": "yes"})
    assert "Is rain wet?" not in old.get("/me/").text
    assert "Is snow cold?" in old.get("/me/").text
    client.post("/account/sign-out/")
    assert "Is rain wet?" not in client.get("/me/").text


def test_signing_in_merges_no_votes(client):
    make.pool()
    account = make.account()
    cast(client)
    assert sign_in(client)
    assert not account.votes.exists()
    client.post("/account/sign-out/")
    assert "cast 1 vote" in words(client.get("/me/"))


def test_a_recovery_code_works_once_and_ends_other_sessions(client):
    code, other = sign_up(client), Client()
    form = {"name": "ada", "code": code.upper().replace("-", " "), "password": "another long phrase"}
    assert "do not match" in other.post("/account/recover/", {**form, "code": "wrong"}).text
    assert "Keep this recovery code" in other.post("/account/recover/", form).text
    assert "do not match" in Client().post("/account/recover/", form).text
    assert "You are a guest" in client.get("/me/").text
    assert not sign_in(Client())
    assert sign_in(Client(), "another long phrase")


@pytest.mark.parametrize(
    ("name", "password", "cause"),
    [("ADA", make.PASSWORD, "taken"), ("a b", make.PASSWORD, "no spaces"), ("bo", "short", "too short")],
)
def test_a_refused_sign_up_says_why(client, name, password, cause):
    make.account("ada")
    assert cause in client.post("/account/sign-up/", {"name": name, "password": password}).text
    assert Person.objects.count() == 1


def recovers(code, password="another long phrase"):
    form = {"name": "ada", "code": code, "password": password}
    return "Keep this recovery code" in Client().post("/account/recover/", form).text


def test_signing_up_twice_and_reloading_show_one_code():
    browser, path = Browser(), "/account/sign-up/"
    browser.post("/contribute/", browser.fill("/contribute/", text="Is rain wet?", answer="yes"))
    form = browser.fill(path, name="ada", password=make.PASSWORD)
    pages = [browser.post_and_lose_response(path, form), browser.post(path, form), browser.post(path, form)]
    (code,) = {secret(page) for page in pages}
    assert Person.objects.get().username == "ada"
    assert "Is rain wet?" in browser.get("/me/").text
    assert recovers(code)


def test_recovering_twice_and_reloading_show_one_new_code(client):
    browser, path = Browser(), "/account/recover/"
    form = browser.fill(path, name="ada", code=sign_up(client), password="a third long phrase")
    pages = [browser.post_and_lose_response(path, form), browser.post(path, form), browser.post(path, form)]
    (code,) = {secret(page) for page in pages}
    assert "signed in as ada" in words(browser.get("/me/"))
    assert recovers(code)


@pytest.mark.parametrize("first_response_arrives", [True, False])
@pytest.mark.parametrize(
    ("path", "fields", "sentence"),
    [
        ("/account/sign-in/", {"username": "bo"}, "signed in as bo"),
        ("/account/password/", {"new_password": "another long phrase"}, "Your password is changed"),
        ("/account/sign-out/", {}, "My page"),
        ("/account/delete/", {}, "You have been deleted"),
    ],
)
def test_a_second_tap_ends_on_the_success_page(path, fields, sentence, first_response_arrives):
    make.account("bo")
    browser = Browser()
    browser.post("/contribute/", browser.fill("/contribute/", text="Is rain wet?", answer="yes"))
    browser.force_login(make.account())
    form = browser.fill("/me/", password=make.PASSWORD, **fields)
    (browser.post if first_response_arrives else browser.post_and_lose_response)(path, form)
    assert sentence in words(browser.post(path, form, follow=True))
    browser.post("/account/sign-out/", browser.fill("/me/"))
    assert "Is rain wet?" in browser.get("/me/").text


def test_a_stale_page_does_not_delete_the_next_person(client):
    client.post("/contribute/", {"text": "Is rain wet?", "answer": "yes"})
    pseudonym = field(client.get("/account/delete/"), "pseudonym")
    client.post("/vote/next-person/")
    client.post("/contribute/", {"text": "Is snow cold?", "answer": "yes"})
    assert "nobody was deleted" in client.post("/account/delete/", {"pseudonym": pseudonym}).text
    assert Person.objects.filter(is_active=True).count() == 2


@pytest.mark.parametrize(("asked", "given"), [("/machines/", "/machines/"), ("//elsewhere.example/", "/me/")])
def test_next_survives_the_way_from_signing_in_to_signing_up(client, asked, given):
    def follow(page, label):
        return re.search(rf'href="([^"]+)">\s*{label}', page.text)[1]

    sign_in_page = client.get("/account/sign-in/", {"next": asked})
    assert "next=" in follow(sign_in_page, "Use your recovery code")
    path = follow(sign_in_page, "Make an account")
    assert "next=" in follow(client.get(path), "Sign in")
    assert follow(client.post(path, {"name": "ada", "password": make.PASSWORD}), "I have saved it") == given


def test_changing_the_password_needs_the_old_one_and_signs_out_other_browsers(client):
    code, other, path = sign_up(client), Client(), "/account/password/"
    assert sign_in(other)
    form = {"password": make.PASSWORD, "new_password": "a third long phrase"}
    assert "not your current password" in client.post(path, {**form, "password": "wrong"}).text
    assert "too short" in client.post(path, {**form, "new_password": "short"}).text
    assert "signed in as ada" in words(client.post(path, form, follow=True))
    assert "You are a guest" in other.get("/me/").text
    assert not sign_in(Client())
    assert sign_in(Client(), "a third long phrase")
    assert recovers(code)


def test_a_new_recovery_code_needs_the_password_and_outlives_a_reload(client):
    old_code, path = sign_up(client), "/account/recovery-code/"
    browser = Browser(Person.objects.get())
    form = browser.fill(path, password=make.PASSWORD)
    assert "not your current password" in browser.post(path, {**form, "password": "wrong"}).text
    code = secret(browser.post(path, form))
    assert secret(browser.post(path, form)) == code
    assert not recovers(old_code)
    assert recovers(code)


def guest_with_work(client):
    make.pool()
    cast(client)
    client.post("/contribute/", {"text": "Is rain wet?", "answer": "yes"})
    client.post("/mist/", {"size": "20"})
    client.post("/interview/", {"form": "short"})
    client.post("/rooms/new/mist/", {"title": "Quiz"})
    return Person.objects.get(questions__text="Is rain wet?")


def test_signing_in_moves_a_guests_work_and_says_what_stays(client):
    account, guest = make.account(), guest_with_work(client)
    shared, own = (creating.create_test(host=make.guest(), title="Quiz", items=rooms.ITEMS) for _ in range(2))
    for person, room in ((guest, shared), (guest, own), (account, shared)):
        seating.join_room(person=person, code=room.code, name=str(person))
    page = words(client.get("/account/sign-in/"))
    assert "1 question, 1 test, 1 interview, 1 hosted room and 2 room seats" in page
    assert "Votes cast as a guest do not move" in page
    form = {"username": "ada", "password": make.PASSWORD, "move_work": "on"}
    page = words(client.post("/account/sign-in/", form, follow=True))
    assert "Is rain wet?" in page
    assert "guest keeps 1 vote and 1 room seat" in page
    moved = (account.batteries, account.interviews, account.rooms, account.seats, account.votes)
    assert [rows.count() for rows in moved] == [1, 1, 1, 2, 0]


def test_signing_in_can_leave_someone_elses_work_alone(client):
    make.account()
    guest_with_work(client)
    assert sign_in(client)
    page = words(client.get("/me/"))
    assert "guest keeps 1 question, 1 vote, 1 test, 1 interview and 1 hosted room" in page
    assert "Is rain wet?" not in page
    client.post("/account/sign-out/")
    assert "Is rain wet?" in client.get("/me/").text


def test_signing_in_does_not_free_a_banned_guests_work(client):
    account, guest = make.account(), guest_with_work(client)
    moderating.ban_person(moderator=make.account("mod", operator=True), person_id=guest.pk)
    offer = client.get("/account/sign-in/").text
    form = {"username": "ada", "password": make.PASSWORD, "move_work": "on"}
    page = client.post("/account/sign-in/", form, follow=True).text
    assert (account.questions.count(), account.interviews.count()) == (0, 0)
    assert "Move my work" not in offer
    assert "has moved" not in page


ROLE_BOXES = {"is_active": "on", "is_staff": "on", "is_superuser": "on"}


@pytest.mark.parametrize("cleared", ROLE_BOXES)
def test_an_operator_steps_down_only_once_there_is_another(client, cleared):
    client.force_login(operator := make.account(operator=True))
    # Neither of these can sign in.
    Person.objects.filter(pk=make.account("gone", operator=True).pk).update(is_active=False)
    Person.objects.filter(pk=make.guest().pk).update(is_staff=True, is_superuser=True)
    path = f"/admin/people/person/{operator.pk}/change/"
    form = {name: value for name, value in ROLE_BOXES.items() if name != cleared}
    assert "only operator" in client.post(path, form).text
    assert getattr(Person.objects.get(pk=operator.pk), cleared)
    make.account("bo", operator=True)
    client.post(path, form)
    assert not getattr(Person.objects.get(pk=operator.pk), cleared)


def test_the_only_operator_is_not_deleted_or_demoted_in_any_other_way(client):
    client.force_login(operator := make.account(operator=True))
    assert "only operator" in client.post("/account/delete/", {"password": make.PASSWORD}).text
    assert client.post(f"/admin/people/person/{operator.pk}/delete/", {"post": "yes"}).status_code == 403
    bulk = {"action": "delete_selected", "_selected_action": operator.pk, "post": "yes"}
    client.post("/admin/people/person/", bulk)
    client.post("/moderate/ban/", {"person_id": operator.pk})
    accounts.create_or_reset_account(name="ada", password=make.PASSWORD, operator=False)
    assert Person.objects.filter(banned=False, **dict.fromkeys(ROLE_BOXES, True)).get() == operator
