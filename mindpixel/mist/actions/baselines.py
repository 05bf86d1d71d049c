"""Running the baselines for the leaderboard, through the same actions as any machine."""

import secrets
from contextlib import suppress

from django.conf import settings
from django.db import IntegrityError, transaction

from mindpixel.core.batteries import MAX_SIZE
from mindpixel.core.battery_request import BatteryRequest
from mindpixel.corpus.rules import starter
from mindpixel.machines import baselines
from mindpixel.mist.actions import drawing, grading
from mindpixel.mist.models import Machine

SEED = 1


def run_baselines() -> None:
    """Those that can run here and have not. `pmi` runs once for each lexicon that is built."""
    # Each site tosses its own coin, or all of them would repeat one run's luck. The result records its seed.
    for baseline in baselines.available(seed=secrets.randbelow(10**9), home=settings.HOME):
        fields = {"owner": None, "name": f"baseline: {baseline.name}", "version": baseline.version}
        if not Machine.objects.filter(**fields).exists():
            # Another worker may be doing the same.
            with suppress(IntegrityError), transaction.atomic():
                machine = Machine.objects.create(**fields)
                battery = drawing.draw_battery(
                    BatteryRequest(release=starter.RELEASE, seed=SEED, size=MAX_SIZE), machine=machine
                )
                texts = {position: item.text for position, item in enumerate(battery.mindpixels, 1)}
                grading.grade_battery(
                    battery=battery, answers=list(baseline.answer(texts)), run=baseline.describe()
                )
