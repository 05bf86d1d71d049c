from datetime import UTC, datetime

import pytest
import time_machine

from mindpixel.core.settling import NO, UNSURE, YES
from mindpixel.corpus.actions.contributing import DuplicateQuestion
from mindpixel.corpus.queries import search, statistics
from tests.support import make

pytestmark = pytest.mark.django_db


def test_a_duplicate_is_refused_and_names_the_original():
    original = make.question("Is water wet?")
    with pytest.raises(DuplicateQuestion) as refusal:
        make.question("is  WATER wet", answer=False)
    assert refusal.value.existing == original


def test_similar_questions_are_suggested_in_any_script():
    wet, chinese = make.question("Is water wet to the touch?"), make.question("水是湿的吗？")
    make.question("Do dogs bark at the moon?")
    assert search.similar_questions("Is water not wet to touch?") == [wet]
    assert search.similar_questions("水真是湿的吗") == [chinese]
    assert search.similar_questions("Are mountains tall?") == []


def test_search_folds_case_beyond_ascii_and_takes_wildcards_as_text():
    eclair, half = make.question("Is an Éclair sweet?"), make.question("Is 50% a half?")
    assert search.search_questions(words="éCLAIRS sweet", limit=5) == ([eclair], None)
    assert search.search_questions(words="50%", limit=5) == ([half], None)
    assert search.search_questions(words='half" OR "sweet', limit=5) == ([], None)
    chinese, hindi = make.question("水是湿的吗？"), make.question("क्या पानी गीला है?")
    assert [search.search_questions(words=word, limit=5)[0] for word in ("水", "湿的", "पानी")] == [
        [chinese],
        [chinese],
        [hindi],
    ]
    assert search.search_questions(words="_", limit=5) == ([], None)


def test_agreement_uses_the_first_five_counted_votes():
    for n in range(10):
        lead, other = (YES, NO) if n % 2 else (NO, YES)
        make.votes(make.question(), [lead] * 4 + [other, lead, lead, UNSURE])
        if n == 8:
            assert statistics.compute_statistics()["agreement"]["fleiss_kappa"]["value"] is None
    agreement = statistics.compute_statistics()["agreement"]
    # Six of each question's ten pairs agree, against a chance of one half.
    assert agreement["fleiss_kappa"]["value"] == pytest.approx(0.2)
    assert (agreement["label"], agreement["votes"]) == ("slight agreement", 50)


def test_the_charts_figures():
    with time_machine.travel(datetime(2030, 1, 1, tzinfo=UTC)):
        make.settled()
    with time_machine.travel(datetime(2030, 1, 3, tzinfo=UTC)):
        make.votes(make.question(topic="food"), [YES] * 14 + [NO] * 6)
        even = make.votes(make.question(topic="food"), [YES, NO] * 10)
    stats = statistics.compute_statistics()
    assert [tuple(day.values()) for day in stats["growth"]] == [("2030-01-01", 1, 5), ("2030-01-03", 3, 45)]
    assert [band["at_least"] for band in stats["spread"] if band["questions"]] == [50, 70, 100]
    assert [tuple(topic.values()) for topic in stats["topics"]] == [("food", 2, 0), ("other", 1, 1)]
    assert stats["most_contested"][0]["id"] == even.pk
