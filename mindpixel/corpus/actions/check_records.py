"""Rebuilding voters' records on anchors from their votes."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Count, Q

from mindpixel.core.settling import NO, YES, shows_care
from mindpixel.corpus.models import Vote, Voter
from mindpixel.db.bulk import update_rows

FIELDS = ("votes", "right_yes", "right_no", "wrong", "careful")


@transaction.atomic
def rebuild_check_records(people: Collection[int]) -> None:
    Voter.objects.bulk_create([Voter(person_id=pk) for pk in people], ignore_conflicts=True)
    voters = Voter.objects.filter(pk__in=people).order_by("pk").select_for_update(no_key=True)
    stored = {row[-1]: row for row in voters.values_list(*FIELDS, "pk")}
    counts = (
        Vote.objects.filter(person_id__in=people)
        .values_list("person_id")
        .annotate(
            votes=Count("pk"),
            right_yes=Count("pk", filter=Q(expected=True, answer=YES)),
            right_no=Count("pk", filter=Q(expected=False, answer=NO)),
            wrong=Count("pk", filter=Q(expected=True, answer=NO) | Q(expected=False, answer=YES)),
        )
    )
    rows = (
        (votes, yes, no, wrong, shows_care(right_yes=yes, right_no=no, wrong=wrong), pk)
        for pk, votes, yes, no, wrong in counts
    )
    update_rows(Voter, FIELDS, [row for row in rows if row != stored[row[-1]]])
