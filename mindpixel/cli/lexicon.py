"""The `mindpixel lexicon` commands, which build word statistics and query them. They need no database.

Each command imports the lexicon's modules itself, because NumPy would slow down the start of every command.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mindpixel.cli.common import Commands, add_command, add_group, print_status, progress_bar
from mindpixel.core import environment
from mindpixel.core.errors import Refusal
from mindpixel.core.text import clean_line

if TYPE_CHECKING:
    from mindpixel.lexicon.storage import Lexicon


def add_commands(commands: Commands) -> None:
    """Add `lexicon build`, `lexicon synonym` and `lexicon rate`."""
    group = add_group(commands, "lexicon", "Build word statistics from a corpus, and ask PMI-IR about words.")
    parser = add_command(group, "build", run_build)
    parser.add_argument("corpus", type=Path, nargs="+", metavar="CORPUS", help="a file or a folder")

    parser = add_command(group, "synonym", run_synonym)
    parser.add_argument("word", type=clean_line, metavar="WORD")
    parser.add_argument("choices", type=clean_line, nargs="+", metavar="CHOICE")

    parser = add_command(group, "rate", run_rate)
    parser.usage = "%(prog)s [-h] THING --as ROLE [ROLE ...]"
    parser.add_argument("thing", type=clean_line, metavar="THING", help="a word, or a phrase in quotes")
    parser.add_argument(
        "--as", dest="roles", type=clean_line, nargs="+", action="extend", required=True, metavar="ROLE"
    )


def run_build(options: argparse.Namespace) -> None:
    """Build word pairs and LSA from plain text or WikiExtractor's output.

    Files may be packed as .gz or .bz2. For a corpus, run WikiExtractor on pages-articles from
    https://dumps.wikimedia.org/simplewiki/.
    """
    from mindpixel.lexicon.building import build_lexicon
    from mindpixel.lexicon.lsa_building import LSA_DIMENSIONS
    from mindpixel.lexicon.storage import save_lexicon

    home = environment.ensure_data_folder()
    with progress_bar("Building") as progress:
        lexicon = build_lexicon(options.corpus, progress=progress)
    path = save_lexicon(lexicon, home)
    about = lexicon.about
    if about["pruned"]:
        print_status("The corpus has more pairs of words than a lexicon holds, so the rarest were left out.")
    lsa = about["lsa"]
    if lsa["passages"] < lsa["of_passages"]:
        print_status(
            f"LSA was made from an even sample: {lsa['passages']:,} of {lsa['of_passages']:,} passages."
        )
    if lsa["dimensions"] < LSA_DIMENSIONS:
        print_status(
            f"The corpus is too small for LSA's {LSA_DIMENSIONS} dimensions, and gave {lsa['dimensions']}. "
            "It needs thousands of articles, or of paragraphs with blank lines between them."
        )
    print(f"Read {about['words']:,} words, and saved a vocabulary of {about['vocabulary']:,} in {path}.")


def run_synonym(options: argparse.Namespace) -> None:
    """Rank the choices as synonyms of a word, best first."""
    from mindpixel.lexicon.pmi import rank_synonyms

    choices = list(dict.fromkeys(options.choices))
    lexicon = _load_lexicon_and_check_words(options.word, choices)
    ranked = dict(rank_synonyms(lexicon, options.word, choices))
    if not ranked:
        raise Refusal(
            f"No evidence: the corpus never has {options.word!r} near any choice. Try a larger one."
        )
    for choice, association in ranked.items():
        print(f"{choice}\t{association.bits:.2f} bits\t{_describe_pair_count(association.observed)}")
    for choice in choices:
        if choice not in ranked:
            print(f"{choice}\tno evidence")


def run_rate(options: argparse.Namespace) -> None:
    """Rate a thing in each role from 1 to 10, as in: rate purses --as weapons gifts."""
    from mindpixel.lexicon.pmi import measure_association, rate_association

    lexicon = _load_lexicon_and_check_words(options.thing, options.roles)
    for role in options.roles:
        association = measure_association(lexicon, options.thing, role)
        if association is None:
            print(f"{role}\tno evidence")
        else:
            rating = rate_association(lexicon, association)
            print(f"{role}\t{rating}\t{_describe_pair_count(association.observed)}")


def _load_lexicon_and_check_words(subject: str, others: Sequence[str]) -> "Lexicon":
    """Load the lexicon, and tell the user which words it lacks. Refuse if it has no word of the subject."""
    from mindpixel.lexicon.storage import load_lexicon
    from mindpixel.lexicon.words import STOP_WORDS, split_words

    lexicon = load_lexicon(environment.ensure_data_folder())
    if not lexicon.find_word_ids(subject):
        raise Refusal(f"No evidence: {subject!r} is not in the lexicon, which omits rare and stop words.")
    words = dict.fromkeys(split_words(" ".join([subject, *others])))
    unknown_words = [word for word in words if word not in STOP_WORDS and lexicon.find_word_id(word) is None]
    if unknown_words:
        print_status(f"Not in the lexicon: {', '.join(unknown_words)}.")
    return lexicon


def _describe_pair_count(count: int) -> str:
    if count == 0:
        return "never seen together"
    return "seen together once" if count == 1 else f"seen together {count:,} times"
