"""Voting. With htmx the ballot is swapped in place; without, each step redirects to the voting page."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from mindpixel.core import settling
from mindpixel.core.errors import Conflict, NotFound
from mindpixel.core.text import clean_language
from mindpixel.corpus.actions import dealing, flagging, voting
from mindpixel.corpus.models import Flag
from mindpixel.corpus.queries import statistics, voters
from mindpixel.corpus.queries.replies import VoteReply, get_vote_reply
from mindpixel.corpus.rules.counting import VOTES_PER_ADDRESS
from mindpixel.people.actions import rate_limits
from mindpixel.people.actions.guests import get_or_create_guest
from mindpixel.people.rules.addresses import client_address
from mindpixel.people.rules.tokens import normalize_code
from mindpixel.web import shown_answers
from mindpixel.web.forms import Form, choice_field, id_field
from mindpixel.web.visitors import HtmxRequest, get_current_person, get_visit

# The number of votes in one round.
ROUND = 10


class VoteForm(Form):
    ticket = forms.CharField(max_length=60)
    answer = choice_field({"yes": settling.YES, "no": settling.NO, "unsure": settling.UNSURE})


class FlagForm(Form):
    ticket = forms.CharField(max_length=60)
    reason = forms.ChoiceField(choices=Flag.Reason.choices)


class UndoForm(Form):
    vote_id = id_field()


@require_http_methods(["GET", "HEAD", "POST"])
def vote(request: HtmxRequest) -> HttpResponse:
    """Show the voting page, or record a vote."""
    if request.method != "POST":
        latest = voters.latest_votes(get_current_person(request), 1) if "voted" in request.GET else []
        context = ballot_context(request, get_vote_reply(latest[0]) if latest else None)
        languages = statistics.get_statistics()["languages"]
        if len(languages) > 1:
            context["other_languages"] = [code for code in languages if code != context["language"]]
        return render(request, "vote/page.html", context)
    rate_limits.spend(request, rate_limits.VOTES, get_current_person(request))
    fields = VoteForm.parse(request.POST)
    person = shown_answers.save_ids_in_cookie(request)
    try:
        reply = voting.cast_vote(person=person, address=client_address(request), **fields)
    except Conflict as refusal:
        return _next_ballot(request, note=refusal.detail)
    get_visit(request).cached_person = reply.vote.person
    return _next_ballot(
        request, reply, "Your votes now count, your earlier ones too." if reply.began_counting else ""
    )


@require_POST
def undo(request: HtmxRequest) -> HttpResponse:
    """Withdraw the visitor's latest vote."""
    rate_limits.spend(request, rate_limits.VOTES, get_current_person(request))
    voting.undo_vote(person=get_current_person(request), **UndoForm.parse(request.POST))
    return _next_ballot(
        request, note="Vote withdrawn. You have seen its tally, so that question will not come back."
    )


@require_POST
def flag(request: HtmxRequest) -> HttpResponse:
    """Report the question on the ballot to the moderators."""
    rate_limits.spend(request, rate_limits.VOTES, get_current_person(request))
    flagging.flag_question(
        person=get_current_person(request), address=client_address(request), **FlagForm.parse(request.POST)
    )
    get_visit(request).cached_person = get_or_create_guest(get_current_person(request))
    return _next_ballot(
        request, note="Thank you. A moderator will look at it, and you will not see it again."
    )


@require_POST
def next_person(request: HttpRequest) -> HttpResponse:
    """Make this browser a new guest, so that several people can share it on a private site."""
    if settings.SITE_URL:
        raise NotFound("On a public site, one browser is one voter.")
    get_visit(request).hand_over()
    if room := normalize_code(request.POST.get("room", "")):
        return redirect("room", room)
    messages.info(request, "Hello, next person. You are a new voter.")
    return redirect(_voting_url(request))


@require_POST
def first_person(request: HttpRequest) -> HttpResponse:
    """Give a shared browser back to the guest who first handed it over."""
    get_visit(request).hand_back()
    return redirect("mine")


def ballot_context(request: HttpRequest, reply: VoteReply | None = None) -> dict[str, Any]:
    """Deal the visitor's next question, and return the context for `vote/ballot.html`."""
    person, language = get_current_person(request), _language(request)
    deal = dealing.deal_question(person=person, language=language)
    if deal and deal.question.pk in shown_answers.ids_in_cookie(request):
        person = shown_answers.save_ids_in_cookie(request)
        deal = dealing.deal_question(person=person, language=language)
    if reply and reply.vote.withdrawn:
        reply = None
    context = {
        "deal": deal,
        "reply": reply,
        "language": language,
        "reasons": Flag.Reason.choices,
        "votes_per_address": VOTES_PER_ADDRESS,
    }
    votes_in_round = deal.votes_cast % ROUND if deal else 0
    if reply and deal and votes_in_round == 0:
        votes = reversed(voters.latest_votes(person, ROUND))
        return {**context, "round": [vote for vote in votes if not vote.withdrawn]}
    return {**context, "votes_in_round": votes_in_round, "round_size": ROUND}


def _next_ballot(request: HtmxRequest, reply: VoteReply | None = None, note: str = "") -> HttpResponse:
    """Respond with the next ballot: as a fragment for htmx, or else as a redirect to the voting page."""
    if request.htmx:
        return render(request, "vote/ballot.html", {**ballot_context(request, reply), "note": note})
    if note:
        messages.info(request, note)
    return redirect(_voting_url(request, **({"voted": "1"} if reply else {})))


def _language(request: HttpRequest) -> str:
    return clean_language(request.POST.get("language") or request.GET.get("language", ""))


def _voting_url(request: HttpRequest, **query: str) -> str:
    return f"{reverse('vote')}?{urlencode({'language': _language(request), **query})}"
