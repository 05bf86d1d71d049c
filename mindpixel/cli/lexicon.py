"""Word statistics from a corpus, and PMI-IR on them. None of this needs a database."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mindpixel.cli.common import Commands, add_command, add_group, progress_bar, say
from mindpixel.core import environment
from mindpixel.core.errors import Refusal
from mindpixel.core.text import clean_line

if TYPE_CHECKING:
    from mindpixel.lexicon.storage import Lexicon


def add_commands(commands: Commands) -> None:
    group = add_group(commands, "lexicon", "Build word statistics from a corpus, and ask PMI-IR about words.")
    parser = add_command(group, "build", build)
    parser.add_argument("corpus", type=Path, nargs="+", metavar="CORPUS", help="a file or a folder")
    parser = add_command(group, "synonym", synonym)
    parser.add_argument("word", type=clean_line, metavar="WORD")
    parser.add_argument("choices", type=clean_line, nargs="+", metavar="CHOICE")
    parser = add_command(group, "rate", rate)
    parser.usage = "%(prog)s [-h] THING --as ROLE [ROLE ...]"
    parser.add_argument("thing", type=clean_line, metavar="THING", help="a word, or a phrase in quotes")
    parser.add_argument(
        "--as", dest="roles", type=clean_line, nargs="+", action="extend", required=True, metavar="ROLE"
    )


def build(options: argparse.Namespace) -> None:
    """Build word pairs and LSA from plain text or WikiExtractor's output.

    Files may be packed as .gz or .bz2. For a corpus, run WikiExtractor on pages-articles from
    https://dumps.wikimedia.org/simplewiki/.
    """
    from mindpixel.lexicon import building
    from mindpixel.lexicon.lsa_building import DIMENSIONS
    from mindpixel.lexicon.storage import save

    home = environment.home()
    with progress_bar("Building") as progress:
        lexicon = building.build(options.corpus, progress=progress)
    path, about = save(lexicon, home), lexicon.about
    if about["pruned"]:
        say("The corpus has more pairs of words than a lexicon holds, so the rarest were left out.")
    lsa = about["lsa"]
    if lsa["passages"] < lsa["of_passages"]:
        say(f"LSA was made from an even sample: {lsa['passages']:,} of {lsa['of_passages']:,} passages.")
    if lsa["dimensions"] < DIMENSIONS:
        say(
            f"The corpus is too small for LSA's {DIMENSIONS} dimensions, and gave {lsa['dimensions']}. "
            "It needs thousands of articles, or of paragraphs with blank lines between them."
        )
    print(f"Read {about['words']:,} words, and saved a vocabulary of {about['vocabulary']:,} in {path}.")


def synonym(options: argparse.Namespace) -> None:
    """Rank the choices as synonyms of a word, best first."""
    from mindpixel.lexicon import pmi

    choices = list(dict.fromkeys(options.choices))
    ranked = dict(pmi.synonyms(_lexicon_for(options.word, choices), options.word, choices))
    if not ranked:
        raise Refusal(
            f"No evidence: the corpus never has {options.word!r} near any choice. Try a larger one."
        )
    for choice, found in ranked.items():
        print(f"{choice}\t{found.bits:.2f} bits\t{_meetings(found.observed)}")
    for choice in choices:
        if choice not in ranked:
            print(f"{choice}\tno evidence")


def rate(options: argparse.Namespace) -> None:
    """Rate a thing in each role from 1 to 10, as in: rate purses --as weapons gifts."""
    from mindpixel.lexicon import pmi

    lexicon = _lexicon_for(options.thing, options.roles)
    for role in options.roles:
        found = pmi.associate(lexicon, options.thing, role)
        rating = f"{pmi.rate(lexicon, found)}\t{_meetings(found.observed)}" if found else "no evidence"
        print(f"{role}\t{rating}")


def _lexicon_for(subject: str, others: Sequence[str]) -> "Lexicon":
    """The lexicon, once the user has been told which of their words it lacks."""
    from mindpixel.lexicon.storage import load
    from mindpixel.lexicon.words import STOP_WORDS, split_words

    lexicon = load(environment.home())
    if not lexicon.ids(subject):
        raise Refusal(f"No evidence: {subject!r} is not in the lexicon, which omits rare and stop words.")
    words = dict.fromkeys(split_words(" ".join([subject, *others])))
    if unknown := [word for word in words if word not in STOP_WORDS and lexicon.find(word) is None]:
        say(f"Not in the lexicon: {', '.join(unknown)}.")
    return lexicon


def _meetings(count: int) -> str:
    return {0: "never seen together", 1: "seen together once"}.get(count, f"seen together {count:,} times")
