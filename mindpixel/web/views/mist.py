"""Taking a test by hand. Every answer is saved at once, so a reload loses nothing."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect

from mindpixel.core.battery_request import BatteryRequest
from mindpixel.core.errors import NotFound
from mindpixel.core.text import DEFAULT_LANGUAGE
from mindpixel.corpus.models import Pool
from mindpixel.mist.actions import drawing, grading
from mindpixel.mist.queries import batteries, pools
from mindpixel.people.actions import rate_limits
from mindpixel.people.rules.addresses import site_url
from mindpixel.web import shown_answers
from mindpixel.web.forms import Form, choice
from mindpixel.web.visitors import visitor

MINUTES_FOR = {20: 2, 50: 4, 100: 8}
BACK = "back"


class StartForm(Form):
    size = choice({str(size): size for size in MINUTES_FOR})


class AnswerForm(Form):
    position = forms.IntegerField()
    answer = choice({"yes": True, "no": False, "skip": None, BACK: BACK})


@require_http_methods(["GET", "HEAD", "POST"])
def start(request: HttpRequest) -> HttpResponse:
    person = visitor(request)
    if request.method == "POST":
        fields = StartForm.parse(request.POST)
        rate_limits.spend_draw(request, person, fields["size"])
        return redirect(
            "take", drawing.draw_battery(BatteryRequest(**fields), person=person, by_hand=True).pk
        )
    largest = 2 * min(pools.count_by_answer(pool=Pool.PRACTICE, language=DEFAULT_LANGUAGE))
    context = {
        "sizes": {size: minutes for size, minutes in MINUTES_FOR.items() if size <= largest},
        "unfinished": batteries.get_unfinished_battery(person),
        "site": site_url(request),
    }
    return render(request, "mist/start.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def take(request: HttpRequest, battery_id: str) -> HttpResponse:
    battery, htmx = batteries.get_battery(battery_id), "HX-Request" in request.headers
    if not battery.by_hand or battery.person != visitor(request):
        raise NotFound("Someone else started this test. You can start your own.")
    if request.method == "POST":
        fields = AnswerForm.parse(request.POST)
        shown_answers.save_waiting(request)
        if fields["answer"] == BACK:
            battery = grading.take_back(battery_id=battery.pk, position=fields["position"])
        else:
            battery = grading.answer_item(battery_id=battery.pk, **fields)
        if not htmx:
            return redirect("take", battery.pk)
    if result := batteries.result_of(battery):
        return HttpResponseClientRedirect(result.get_absolute_url()) if htmx else redirect(result)
    done = len(battery.draft)
    context = {
        "action": request.path,
        "size": battery.size,
        "position": done + 1,
        "text": battery.mindpixels[done].text,
    }
    return render(request, "mist/item.html" if htmx else "mist/take.html", context)
