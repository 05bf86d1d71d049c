from datetime import timedelta

import time_machine
from django.utils import timezone

from mindpixel.corpus.actions import dealing, flagging, moderating, seen
from mindpixel.mist.models import Battery
from mindpixel.people.models import Person, RateLimitCounter
from mindpixel.upkeep.sweeping import sweep
from tests.support import make


def test_idle_guests_and_expired_batteries_go_and_all_else_stays(client, db):
    make.pool()
    question, moderator = make.settled(), make.account(operator=True)
    result = make.result(size=2, person=make.guest(), by_hand=True)
    flagging.flag_question(
        person=(flagger := make.guest()), ticket=make.ticket(flagger, question), reason="spam"
    )
    moderating.ban_person(moderator=moderator, person_id=make.guest().pk)
    kept = set(Person.objects.all())
    dealing.deal_question(person=(idle := make.guest()))
    seen.mark_seen(person=idle, question_ids=[question.pk])
    make.draw(size=2, person=make.guest(), by_hand=True)
    anonymous = client.post("/api/v1/batteries", {"size": 2}, "application/json").json()
    sweep()
    assert (Person.objects.count(), Battery.objects.count(), RateLimitCounter.objects.count()) == (
        len(kept) + 2,
        3,
        1,
    )
    with time_machine.travel(timezone.now() + timedelta(days=7, hours=2)):
        sweep()
        assert not RateLimitCounter.objects.exists()
        late = client.post(
            f"/api/v1/batteries/{anonymous['id']}/answers", {"answers": []}, "application/json"
        )
    assert (set(Person.objects.all()), Battery.objects.get()) == (kept, result.battery)
    assert (late.status_code, late.json()["code"]) == (410, "expired")
