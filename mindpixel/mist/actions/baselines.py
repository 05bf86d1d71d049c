"""Running the baselines for the leaderboard, through the same actions as any machine."""

from contextlib import suppress

from django.conf import settings
from django.db import IntegrityError, transaction

from mindpixel.core.batteries import MAX_SIZE
from mindpixel.core.battery_request import BatteryRequest
from mindpixel.corpus.rules import starter
from mindpixel.machines import baselines
from mindpixel.mist.actions import drawing, grading
from mindpixel.mist.models import Machine

BATTERY_SEED = 1


def run_baselines() -> None:
    """Register and test each baseline that can run here and has not run yet.

    `pmi` runs once for each lexicon that is built, because the lexicon is its version.
    """
    # Each site has its own seed for `random`, or all sites would repeat one run's luck.
    # The result records the seed.
    for baseline in baselines.list_available_baselines(seed=baselines.generate_seed(), home=settings.HOME):
        fields = {"owner": None, "name": f"baseline: {baseline.name}", "version": baseline.version}
        if not Machine.objects.filter(**fields).exists():
            # Another worker may be registering the same baseline.
            with suppress(IntegrityError), transaction.atomic():
                _take_starter_battery(baseline, Machine.objects.create(**fields))


def _take_starter_battery(baseline: baselines.Baseline, machine: Machine) -> None:
    request = BatteryRequest(release=starter.RELEASE, seed=BATTERY_SEED, size=MAX_SIZE)
    battery = drawing.draw_battery(request, machine=machine)
    questions = {position: item.text for position, item in enumerate(battery.mindpixels, 1)}
    answers = list(baseline.answer_questions(questions))
    grading.grade_battery(battery=battery, answers=answers, run=baseline.describe())
