"""Choosing a language once, for the whole site."""

import pytest
from django.template.loader import render_to_string

from mindpixel.web.languages import LANGUAGE_COOKIE, get_language, language_menu
from mindpixel.web.visitors import get_visit
from tests.support import make

pytestmark = pytest.mark.django_db
POLISH_BROWSER = {"Accept-Language": "pl-PL,pl;q=0.9,en;q=0.8"}


def test_a_browsers_language_is_suggested_only_when_the_site_can_serve_it(rf):
    request = rf.get("/", headers=POLISH_BROWSER)
    assert get_language(request) == "en"
    make.question(language="pl")
    assert get_language(request) == "pl"
    assert get_language(request, usable=lambda code: False) == "en"
    assert get_language(rf.get("/", headers={"Accept-Language": "*,pl;q=0"})) == "en"
    assert not get_visit(request).cookies


def test_a_choice_is_remembered_but_a_suggestion_that_a_form_sends_back_is_not(rf):
    chosen, echoed = rf.get("/?language=polski"), rf.post("/", {"language": "en"})
    assert (get_language(chosen), get_language(echoed)) == ("pl", "en")
    assert (get_visit(chosen).cookies, get_visit(echoed).cookies) == ({LANGUAGE_COOKIE: "pl"}, {})
    for cookie, language in (("pl", "pl"), ("not a language", "en")):
        rf.cookies[LANGUAGE_COOKIE] = cookie
        assert get_language(rf.get("/")) == language


def test_the_menu_names_the_sites_languages_when_there_is_a_choice(rf):
    make.question()
    assert not language_menu(rf.get("/"))["language_choices"]
    make.question(language="pl")
    menu = render_to_string("components/language_menu.html", language_menu(rf.get("/")))
    assert 'href="?language=pl">Polish (polski)</a>' in menu
