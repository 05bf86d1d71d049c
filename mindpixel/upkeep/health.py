"""How the site is doing. All of it comes from the database, so any web process gives the same answer."""

from collections.abc import Iterator
from datetime import datetime

from django.utils import timezone
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from mindpixel.corpus.models import PendingRecount
from mindpixel.corpus.queries import moderation, statistics


def worker_lag() -> float:
    """Seconds for which the oldest owed work has waited."""
    oldest = PendingRecount.objects.order_by("pk").values_list("created_at", flat=True).first()
    return max(0.0, round((timezone.now() - oldest).total_seconds(), 1)) if oldest else 0.0


def metrics() -> bytes:
    """In Prometheus's text format."""
    return generate_latest(_Site())


class _Site(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        stats = statistics.get_statistics()
        gauges = {
            "worker_lag_seconds": ("How long the oldest owed work has waited.", worker_lag()),
            "owed_work": ("Rows of work that wait for a worker.", PendingRecount.objects.count()),
            "moderation_queue": ("Questions that wait for a moderator.", moderation.queue_length()),
            "votes": ("Votes that were not withdrawn.", stats["votes"]),
            "counted_votes": ("Votes that count.", stats["counted_votes"]),
            "voters": ("People who have voted.", stats["voters"]),
            "statistics_timestamp_seconds": (
                "When the counts were last computed.",
                datetime.fromisoformat(stats["updated_at"]).timestamp(),
            ),
        }
        for name, (meaning, value) in gauges.items():
            yield GaugeMetricFamily(f"mindpixel_{name}", meaning, value)
        questions = GaugeMetricFamily("mindpixel_questions", "Questions by state.", labels=["state"])
        for state in ("settled", "provisional", "open", "contested", "sealed"):
            questions.add_metric([state], stats[state])
        yield questions
