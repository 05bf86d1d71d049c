from collections import Counter
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from mindpixel.lexicon import pairs
from mindpixel.lexicon.pairs import count_word_pairs
from mindpixel.lexicon.vocabulary import choose_vocabulary

WORDS = ["ant", "bee", "cat"]


def as_dict(pair_counts):
    return dict(pair_counts.table.todok().items())


@given(st.lists(st.lists(st.sampled_from([*WORDS, "the"]), max_size=9), max_size=6), st.integers(1, 12))
def test_counts_match_a_plain_loop_whatever_the_batch(passages, batch_size):
    expected = Counter(
        tuple(sorted((WORDS.index(first), WORDS.index(second))))
        for passage in passages
        for index, first in enumerate(passage)
        for second in passage[index + 1 : index + 4]
        if "the" not in (first, second)
    )
    runs = [run for passage in passages for run in [*([word] for word in passage), []]]
    with patch.object(pairs, "WORDS_PER_BATCH", batch_size):
        pair_counts = count_word_pairs(runs, WORDS, window=3, limit=100)
    assert as_dict(pair_counts) == expected
    assert pair_counts.totals.sum() == 2 * expected.total()
    assert not pair_counts.pruned


def test_the_rarest_pairs_go_at_the_limit_and_totals_stay_exact():
    runs = [["ant", "bee"], []] * 3 + [["bee", "cats"], []] * 2 + [["ant", "cat"]]
    pair_counts = count_word_pairs(runs, WORDS, window=2, limit=2)
    assert as_dict(pair_counts) == {(0, 1): 3, (1, 2): 2}
    assert pair_counts.totals.tolist() == [4, 5, 3]
    assert pair_counts.pruned


def test_the_vocabulary_has_no_stop_words_plurals_or_junk():
    run = ["the", "the", "cat", "cat", "cats", "ants", "x" * 41]
    assert choose_vocabulary([run], 10) == (["cat", "ants"], 7)


def test_common_words_outlast_a_flood_of_rare_ones():
    runs = (["cat", "cat", "bee", f"rare{number}"] for number in range(1000))
    assert choose_vocabulary(runs, 2) == (["cat", "bee"], 4000)
