"""A moderator's decision on an interview that judges have flagged."""

from django.db import transaction

from mindpixel.core.errors import Conflict
from mindpixel.interview.models import Interview, Review
from mindpixel.interview.queries import flags
from mindpixel.people.models import Person
from mindpixel.people.rules.permissions import require_moderator


@transaction.atomic
def review_interview(
    *, moderator: Person, interview_id: int, blocked: bool, last_review_id: int | None = None
) -> None:
    """Block a flagged interview for good or allow it, and close its flags, while holding its lock.

    `last_review_id` is the newest decision that the moderator saw. If there is a newer one, nothing changes,
    and the request is refused unless it asks for what was decided.
    """
    require_moderator(moderator)
    Interview.objects.select_for_update(no_key=True).filter(pk=interview_id).first()
    interview = flags.get_flagged_interview(interview_id)
    last_review = interview.reviews.first()
    if last_review and last_review.pk != last_review_id:
        if last_review.blocked == interview.blocked == blocked:
            return
        raise Conflict(
            f"{last_review.moderator} decided on this interview after you opened it, so nothing was changed."
        )
    Review.objects.create(interview=interview, moderator=moderator, blocked=blocked)
    interview.judgments.filter(flagged=True).update(flag_reviewed=True)
    interview.blocked = blocked
    interview.save(update_fields=["blocked"])
