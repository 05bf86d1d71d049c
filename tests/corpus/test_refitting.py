import pytest

from mindpixel.core.settling import NO, YES
from mindpixel.corpus.actions import moderating, refitting, settling
from mindpixel.corpus.models import Voter
from tests.support import make

pytestmark = pytest.mark.django_db


def test_the_model_learns_who_is_reliable_and_settles_nothing():
    assert refitting.refit_consensus() == {"votes": 0}
    careful, yes_sayer = [make.guest() for _ in range(3)], make.guest()
    questions = [make.question() for _ in range(20)]
    for n, question in enumerate(questions):
        make.vote(question, YES, person=yes_sayer)
        for person in careful:
            make.vote(question, YES if n % 2 else NO, person=person)
    make.vote(lonely := make.question(), person=yes_sayer)
    settling.recount_pending()
    refitting.refit_consensus()
    assert make.fresh(questions[0]).probability < 0.2 < 0.8 < make.fresh(questions[1]).probability
    assert questions[1].status == "open"
    assert (
        Voter.objects.get(pk=yes_sayer.pk).specificity < 0.5 < Voter.objects.get(pk=careful[0].pk).specificity
    )

    assert make.fresh(lonely).probability is not None
    moderating.ban_person(moderator=make.account(operator=True), person_id=yes_sayer.pk)
    settling.recount_pending()
    refitting.refit_consensus()
    assert make.fresh(lonely).probability is None
