"""The schedule's functions as Celery tasks. Celery imports this module in each process that runs them."""

from celery import shared_task

from worker.schedule import SECONDS_BETWEEN

BEAT_SCHEDULE = {}

for function, seconds in SECONDS_BETWEEN.items():
    name = f"mindpixel.{function.__name__}"
    shared_task(function, name=name)
    # Reminders that piled up while no worker ran are dropped: one is enough.
    BEAT_SCHEDULE[function.__name__] = {
        "task": name,
        "schedule": seconds,
        "options": {"expires": seconds + 10},
    }
