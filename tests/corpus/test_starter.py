from collections import Counter

import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from mindpixel.core.text import clean_question, fingerprint
from mindpixel.corpus.actions.import_questions import load_starter
from mindpixel.corpus.models import Question, Vote
from mindpixel.corpus.rules.starter import load_mindpixels
from tests.support import make


def test_they_are_many_distinct_and_balanced_in_every_topic():
    items = load_mindpixels()
    assert len({fingerprint(item.text) for item in items}) == len(items) >= 1200
    assert all(clean_question(item.text) == item.text for item in items)
    yes, no = (Counter(item.topic for item in items if item.answer is side) for side in (True, False))
    assert yes == no
    assert len(yes) > 12


@pytest.mark.parametrize(
    "words", [CountVectorizer(), TfidfVectorizer(ngram_range=(1, 2))], ids=["counts", "pairs"]
)
@pytest.mark.parametrize(
    "model", [LogisticRegression(max_iter=500), MultinomialNB()], ids=["logistic", "bayes"]
)
def test_wording_does_not_give_the_answer_away(words, model):
    texts, answers = zip(*((item.text, item.answer) for item in load_mindpixels()), strict=True)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    assert 0.42 <= cross_val_score(make_pipeline(words, model), texts, answers, cv=folds).mean() <= 0.58


def test_they_load_once_as_provisional_with_no_votes(db):
    assert (load_starter(), load_starter()) == (len(load_mindpixels()), 0)
    assert all(question.provisional and question.origin == "starter" for question in Question.objects.all())
    assert not Vote.objects.exists()


def test_a_site_with_questions_gets_none(db):
    make.question()
    assert load_starter() == 0
