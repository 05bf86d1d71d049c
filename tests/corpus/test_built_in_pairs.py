from collections import defaultdict

import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from mindpixel.core.text import clean_question, fingerprint
from mindpixel.corpus.actions import moderating
from mindpixel.corpus.actions.import_questions import fill_empty_site, import_questions, load_pairs
from mindpixel.corpus.actions.importing import build_source
from mindpixel.corpus.models import Question
from mindpixel.corpus.queries.questions import battery_pairs, public_questions
from mindpixel.corpus.rules.starter import PAIRS_RELEASE, load_mindpixels
from mindpixel.files.questions import QuestionRow
from tests.support import make, pages

ITEMS = load_mindpixels(PAIRS_RELEASE)


def test_there_are_300_pairs_with_opposite_answers_in_five_topics():
    pairs = defaultdict(list)
    for item in ITEMS:
        pairs[item.pair].append(item)
    assert len(pairs) >= 300
    for first, second in pairs.values():
        assert first.answer != second.answer
        assert first.topic == second.topic
    assert {item.topic for item in ITEMS} == {"negation", "roles", "comparison", "time", "quantity"}


def test_the_texts_are_valid_distinct_and_not_in_the_starter_release():
    assert all(clean_question(item.text) == item.text for item in ITEMS)
    fingerprints = {fingerprint(item.text) for item in ITEMS}
    assert len(fingerprints) == len(ITEMS)
    assert fingerprints.isdisjoint(fingerprint(item.text) for item in load_mindpixels())


@pytest.mark.parametrize(
    "words", [CountVectorizer(), TfidfVectorizer(ngram_range=(1, 2))], ids=["words", "bigrams"]
)
@pytest.mark.parametrize(
    "model", [LogisticRegression(max_iter=500), MultinomialNB()], ids=["logistic", "bayes"]
)
def test_no_word_gives_the_answer_away(words, model):
    texts, answers, pairs = zip(*((item.text, item.answer, item.pair) for item in ITEMS), strict=True)
    scores = cross_val_score(make_pipeline(words, model), texts, answers, groups=pairs, cv=GroupKFold(5))
    assert scores.mean() <= 0.56


def test_a_new_site_gets_both_sets_once(db):
    assert fill_empty_site() == "Loaded 1,348 starter questions and 315 pairs."
    assert (fill_empty_site(), load_pairs().added) == ("", 0)
    assert public_questions().count() == len(ITEMS) + len(load_mindpixels())
    assert battery_pairs(pool="practice", language="en").count() == len(ITEMS) / 2
    half = Question.objects.get(text=ITEMS[0].text)
    assert (half.pair.text, half.provisional, half.provisional_basis) == (
        ITEMS[1].text,
        True,
        "model-written",
    )
    assert (half.licence, half.source.credit) == ("CC0-1.0", "Model-written for Mindpixel")


def test_a_site_with_questions_is_left_alone_and_only_its_operator_is_told_how_to_add_them(db, client):
    make.question()
    assert (fill_empty_site(), Question.objects.count()) == ("", 1)
    assert "import pairs-1" not in client.get("/questions/").text
    client.force_login(make.account(operator=True))
    assert "mindpixel import pairs-1" in client.get("/questions/").text
    load_pairs()
    assert "import pairs-1" not in client.get("/questions/").text
    page = client.get(f"/questions/{Question.objects.get(text=ITEMS[0].text).pk}/")
    assert "pairs-1, model-written" in pages.words(page)
    assert pages.words(page).count(ITEMS[1].text) == 1


def test_loading_again_does_not_undo_a_moderator(db):
    load_pairs()
    old = Question.objects.get(text=ITEMS[0].text)
    moderator = make.account(operator=True)
    new = moderating.reword_question(moderator=moderator, question_id=old.pk, text="Is it new?").replacement
    assert load_pairs().added == 0
    assert make.fresh(new).pair.text == ITEMS[1].text


def test_they_are_no_checks_even_once_trusted_votes_settle_them(db):
    load_pairs()
    half = Question.objects.get(text=ITEMS[0].text)
    assert make.votes(half, [int(half.answer)] * 5).status == "settled"
    assert not Question.objects.exclude(anchor_answer=None).exists()


def test_they_stay_model_written_in_another_sites_export(db):
    rows = [
        QuestionRow(1, item.text, item.answer, False, item.topic, "", "", "open", "starter-pairs", pair="a")
        for item in ITEMS[:2]
    ]
    import_questions(rows, source=build_source("other-site"))
    assert battery_pairs(pool="practice").get().provisional_basis == "model-written"
