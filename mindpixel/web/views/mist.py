"""Taking a test by hand. Every answer is saved at once, so a reload loses nothing."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect

from mindpixel.core.battery_request import BatteryRequest
from mindpixel.core.text import DEFAULT_LANGUAGE
from mindpixel.corpus.models import Pool
from mindpixel.mist.actions import drawing, grading
from mindpixel.mist.models import ANSWER_BY_READING, Battery
from mindpixel.mist.queries import batteries, pools
from mindpixel.people.actions import rate_limits
from mindpixel.web import shown_answers
from mindpixel.web.forms import Form, choice_field
from mindpixel.web.submissions import once_per_submission
from mindpixel.web.visitors import HtmxRequest, get_current_person

# The sizes of test that are offered, and about how long each takes.
MINUTES_BY_SIZE = {20: 2, 50: 4, 100: 8}
BACK, FINISH = "back", "finish"


class StartForm(Form):
    size = choice_field({str(size): size for size in MINUTES_BY_SIZE})


class AnswerForm(Form):
    position = forms.IntegerField()
    answer = choice_field({"yes": True, "no": False, "skip": None, BACK: BACK, FINISH: FINISH})
    # A page asks for this with its last answer. Without it, that answer finishes the test.
    review = forms.BooleanField(required=False)


@require_http_methods(["GET", "HEAD", "POST"])
@once_per_submission
def start(request: HttpRequest) -> HttpResponse:
    """Offer the sizes of test that the practice pool can fill, and start the one that is chosen."""
    person = get_current_person(request)
    if request.method == "POST":
        battery_request = BatteryRequest(**StartForm.parse(request.POST))
        rate_limits.spend_on_battery(request, person, battery_request.size)
        battery = drawing.draw_battery(battery_request, person=person, by_hand=True)
        return redirect("take", battery.pk)
    largest_size = 2 * min(pools.count_by_answer(pool=Pool.PRACTICE, language=DEFAULT_LANGUAGE))
    context = {
        "minutes_by_size": {
            size: minutes for size, minutes in MINUTES_BY_SIZE.items() if size <= largest_size
        },
        "needed_per_answer": min(MINUTES_BY_SIZE) // 2,
        "unfinished": batteries.get_unfinished_battery(person),
    }
    return render(request, "mist/start.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def take(request: HtmxRequest, battery_id: str) -> HttpResponse:
    """Save an answer if one was sent, and show the next question, or the result after the last."""
    battery = batteries.get_own_battery(get_current_person(request), battery_id)
    if request.method == "POST":
        battery = _save_answer(request, battery)
        if not request.htmx:
            return redirect("take", battery.pk)
    if result := batteries.get_battery_result(battery):
        return HttpResponseClientRedirect(result.get_absolute_url()) if request.htmx else redirect(result)
    step_template = "mist/finish.html" if battery.all_answered else "mist/item.html"
    context = {
        "step_template": step_template,
        "offer_review": True,
        "last_answer": ANSWER_BY_READING.get(battery.draft[-1:]),
        "action": request.path,
        "size": battery.size,
        "position": battery.next_position,
        "text": battery.mindpixels[battery.next_position - 1].text,
    }
    return render(request, step_template if request.htmx else "mist/take.html", context)


def _save_answer(request: HttpRequest, battery: Battery) -> Battery:
    fields = AnswerForm.parse(request.POST)
    person = shown_answers.save_ids_in_cookie(request)
    if fields["answer"] == FINISH:
        return grading.finish_test(person=person, battery_id=battery.pk)
    if fields["answer"] == BACK:
        return grading.undo_answer(person=person, battery_id=battery.pk, position=fields["position"])
    return grading.answer_item(person=person, battery_id=battery.pk, **fields)
