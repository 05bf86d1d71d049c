"""The way in: joining by a code, and making a room."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from mindpixel.core.batteries import Mindpixel
from mindpixel.core.errors import NotFound, Refusal
from mindpixel.core.text import DEFAULT_LANGUAGE, clean_language, clean_topic
from mindpixel.people.actions import rate_limits
from mindpixel.people.models import Person
from mindpixel.people.rules.tokens import clean_code
from mindpixel.rooms.actions import hosting, seating
from mindpixel.rooms.models import MAX_ITEMS, SEAT_CODE_LENGTH, Activity, Format, Room
from mindpixel.rooms.queries import rooms
from mindpixel.rooms.rules import uploads
from mindpixel.web.errors import throttled
from mindpixel.web.forms import Form
from mindpixel.web.metering import metered
from mindpixel.web.visitors import visitor

CONSENT = """\
This study is about how people respond to simple yes/no questions. It takes about ten minutes.
Taking part is up to you. You can skip any question, stop at any time, and erase your answers.
We do not ask for your name. The organiser sees your answers and comments, and may publish them."""


def _count(label: str, initial: int, *, least: int = 0, help_text: str = "") -> forms.IntegerField:
    return forms.IntegerField(
        label=label, initial=initial, min_value=least, max_value=hosting.MAX_WITNESSES, help_text=help_text
    )


class RoomForm(Form):
    title = forms.CharField(max_length=80, help_text="Everyone who joins sees it.")


class ItemsForm(RoomForm):
    size = forms.IntegerField(label="Questions", initial=20, min_value=2, max_value=MAX_ITEMS, required=False)
    topic = forms.CharField(required=False, help_text="Empty for all topics.")
    language = forms.CharField(initial=DEFAULT_LANGUAGE, required=False)
    file = forms.FileField(
        label="Or your own file",
        required=False,
        help_text=f"CSV, xlsx or JSON with the columns question and answer, up to {MAX_ITEMS} rows.",
    )

    def items(self) -> list[Mindpixel]:
        fields = self.cleaned_data
        if fields["file"]:
            return uploads.read_items(fields["file"].read())
        topic = fields["topic"] and clean_topic(fields["topic"])
        return hosting.corpus_items(
            size=fields["size"] or 20, language=clean_language(fields["language"]), topic=topic
        )


class SectionsForm(RoomForm):
    sections = forms.CharField(
        required=False, max_length=500, help_text="Optional, with commas between. Students choose theirs."
    )

    def clean_sections(self) -> list[str]:
        return str(self.cleaned_data["sections"]).split(",")


class TestForm(ItemsForm, SectionsForm):
    def make(self, request: HttpRequest, host: Person) -> Room:
        items, fields = self.items(), self.cleaned_data
        room = hosting.make_test(host=host, items=items, title=fields["title"], sections=fields["sections"])
        if left_out := len(items) - len(room.items):
            messages.info(
                request,
                f"A test is half yes and half no, so it uses {len(room.items)} of your questions. The last "
                f"{left_out} with the commoner answer stay out.",
            )
        return room


class StudyForm(ItemsForm):
    size = forms.IntegerField(label="Questions", initial=50, min_value=2, max_value=MAX_ITEMS, required=False)
    consent = forms.CharField(label="Consent text", initial=CONSENT, max_length=5000, widget=forms.Textarea)
    asks_background = forms.BooleanField(
        label="End with optional questions on age, gender, education and computers", required=False
    )

    def make(self, request: HttpRequest, host: Person) -> Room:
        fields = {name: self.cleaned_data[name] for name in ("title", "consent", "asks_background")}
        return hosting.make_study(host=host, items=self.items(), **fields)


class GameForm(SectionsForm):
    format = forms.ChoiceField(choices=Format.choices, initial=Format.VERDICT)
    minutes = forms.IntegerField(label="Minutes a round", initial=7, min_value=1, max_value=60)
    topic = forms.CharField(required=False, max_length=80, help_text="Optional. All talk keeps to it.")
    confederates = _count("Confederates", 2, least=1, help_text="Students who are themselves.")
    elizas = _count("ELIZAs", 1, help_text="Built in. English only.")
    chat_models = _count("Chat models", 1)
    relays = _count("Relays", 0, help_text="Students who copy a web chatbot.")
    chatbot = forms.CharField(
        label="The relays’ chatbot", required=False, max_length=80, help_text="Its name."
    )

    def make(self, request: HttpRequest, host: Person) -> Room:
        return hosting.make_game(host=host, **self.cleaned_data)


FORMS: dict[str, type[TestForm | StudyForm | GameForm]] = {
    Activity.MIST: TestForm,
    Activity.STUDY: StudyForm,
    Activity.GAME: GameForm,
}


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    person = visitor(request)
    return render(request, "rooms/index.html", {"rooms": rooms.rooms_of(person)[:100], "person": person})


@require_http_methods(["GET", "HEAD", "POST"])
@metered
def make(request: HttpRequest, activity: str) -> HttpResponse:
    if activity not in FORMS:
        raise NotFound("There is no such activity.")
    person, refused = visitor(request), None
    data: tuple[Any, ...] = (request.POST, request.FILES) if request.method == "POST" else ()
    form = FORMS[activity](*data)
    if not rooms.may_use_chat_model(person):
        form.fields.pop("chat_models", None)
    if form.is_valid():
        try:
            rate_limits.spend(request, rate_limits.ROOMS, person)
            return redirect("room-host", form.make(request, person).code)
        except Refusal as refusal:
            form.add_error(None, (refused := refusal).detail)
    context = {
        "form": form,
        "activity": Activity(activity),
        "model": rooms.chat_model_name(),
    }
    return throttled(render(request, "rooms/make.html", context), refused)


@require_http_methods(["GET", "HEAD", "POST"])
def enter(request: HttpRequest) -> HttpResponse:
    """One box takes a room's code, or the longer one that hands a seat back."""
    person, code, refused = visitor(request), request.POST.get("code", ""), None
    if request.method == "POST":
        try:
            rate_limits.spend(request, rate_limits.CODES, person)
            if len(clean_code(code)) == SEAT_CODE_LENGTH:
                return redirect(seating.claim(person=person, code=code).room)
            return redirect(rooms.get_room(code))
        except Refusal as refusal:
            refused = refusal
    return throttled(render(request, "rooms/enter.html", {"code": code, "refused": refused}), refused)
