import pytest

from mindpixel.judge.lsa import load_lsa_judge
from tests.support.lexicons import corpus, home, lexicon, lexicon_file

__all__ = ["corpus", "home", "lexicon", "lexicon_file"]


@pytest.fixture
def lsa_judge(lexicon_file, home):
    return load_lsa_judge(home)
