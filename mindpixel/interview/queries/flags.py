"""Finding the interviews that judges have flagged, for the moderators."""

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet

from mindpixel.core.errors import NotFound
from mindpixel.interview.models import Interview, Judgment, Review


def list_flagged_interviews() -> QuerySet[Interview]:
    """Return every interview that was flagged or blocked, those that wait first and then the newest.

    Each has `waiting`, which says whether it needs a decision, and `blocked_for_good`.
    """
    flags = Judgment.objects.filter(interview=OuterRef("pk"), flagged=True)
    reviews = Review.objects.filter(interview=OuterRef("pk"))
    open_flags = flags.filter(flag_reviewed=False)
    # A block by flags needs a decision even if those who flagged have been banned since.
    blocked_by_flags = Q(blocked=True) & (~Exists(reviews) | Exists(open_flags))
    flagged = Interview.objects.filter(Exists(flags) | Exists(reviews) | Q(blocked=True)).annotate(
        waiting=Q(offered=True) & (blocked_by_flags | Exists(open_flags.filter(judge__banned=False))),
        blocked_for_good=Q(blocked=True) & ~blocked_by_flags,
    )
    return flagged.order_by("-waiting", "-pk")


def count_waiting_interviews() -> int:
    """Return how many flagged interviews need a moderator's decision."""
    return list_flagged_interviews().filter(Q(waiting=True)).count()


def is_blocked_for_good(interview: Interview) -> bool:
    """Return whether a moderator has decided that the interview stays blocked."""
    return (
        interview.blocked
        and list_flagged_interviews().filter(Q(blocked_for_good=True), pk=interview.pk).exists()
    )


def get_flagged_interview(interview_id: int) -> Interview:
    """Return a row of `list_flagged_interviews`, or raise `NotFound`."""
    if interview := list_flagged_interviews().filter(pk=interview_id).first():
        return interview
    raise NotFound("There is no such flagged interview. Its owner may have deleted it.")


def list_offered_exchanges(interview: Interview) -> list[tuple[str, str]]:
    """Return each prompt with its answer. A withdrawn interview is private again, so it has none."""
    return list(interview.steps.values_list("text", "answer")) if interview.offered else []


def list_flags(interview: Interview) -> QuerySet[Judgment]:
    """Return the judgments that flagged the interview, newest first."""
    return interview.judgments.filter(flagged=True).select_related("judge").order_by("-pk")


def count_trusted_flags(interview: Interview) -> int:
    """Return how many of the interview's flags came from people whose votes count."""
    flags = list_flags(interview).filter(judge__banned=False)
    return (flags.filter(judge__voter__careful=True) if settings.SITE_URL else flags).count()
