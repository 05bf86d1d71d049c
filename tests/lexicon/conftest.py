from tests.support.lexicons import corpus, home, lexicon, lexicon_file

__all__ = ["corpus", "home", "lexicon", "lexicon_file"]
