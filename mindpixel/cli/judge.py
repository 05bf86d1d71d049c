"""The artificial judge: training it, scoring conversations, and evaluating it. None needs a database."""

import argparse
import csv
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from mindpixel.cli.common import (
    Commands,
    add_command,
    add_group,
    name_rejected,
    progress_bar,
    say,
    whole_file,
)
from mindpixel.core import environment
from mindpixel.core.errors import BadFile, Refusal
from mindpixel.core.text import clean_line
from mindpixel.files.formulas import guard
from mindpixel.files.rows import Rejected
from mindpixel.judge.conversations import Conversation
from mindpixel.judge.transcripts import read_conversations

if TYPE_CHECKING:
    from mindpixel.judge.analysis import Scored
    from mindpixel.judge.lsa import Space
    from mindpixel.judge.trained import Judge

_FILE = "conversations, as JSON lines"


def add_commands(commands: Commands) -> None:
    group = add_group(commands, "judge", "Tell humans from machines in conversations, by LSA or by training.")
    parser = add_command(group, "train", train)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help=f"labelled {_FILE}")
    parser.add_argument("--model", type=Path, metavar="PATH", help="where to save it (default: the site's)")
    parser = add_command(group, "score", score)
    parser.add_argument("file", type=Path, metavar="FILE", help=_FILE)
    parser.add_argument(
        "--model", type=Path, metavar="PATH", help="a trained judge (default: the LSA cosine)"
    )
    parser.add_argument("--explain", action="store_true", help="add a column of the features that decided")
    parser = add_command(group, "evaluate", evaluate)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help=f"labelled {_FILE}")
    method = parser.add_mutually_exclusive_group()
    method.add_argument("--model", type=Path, metavar="PATH", help="test a trained judge, not LSA")
    method.add_argument("--cross-validate", action="store_true", help="train and test on 5 folds of groups")
    method.add_argument("--by-conversation", action="store_true", help="one LSA score for all its answers")
    parser.add_argument("--svg", type=Path, metavar="FILE", help="also save the chart")
    parser.add_argument("--json", action="store_true")


def train(options: argparse.Namespace) -> None:
    """Learn style, relatedness and the profile's markers from labelled conversations."""
    from mindpixel.judge import trained as language_trained
    from mindpixel.judge import training

    path = options.model or environment.home() / language_trained.DEFAULT_FILE
    _check_output(path, options.files)
    conversations, space = _read(options.files), _optional_space()
    _left_out(len(conversations) - len(training.usable(conversations)), "unlabelled, silent or repeated")
    names = list(dict.fromkeys(clean_line(file.name) for file in options.files))
    trained = training.train(conversations, space, files=names, now=datetime.now(UTC))
    language_trained.save(trained, path)
    about = trained.description
    if space is None:
        say("Trained without LSA, which needs a lexicon: see `mindpixel lexicon build --help`.")
    if min(about["human"], about["machine"]) < training.FEW:
        say(f"With under {training.FEW} witnesses of a kind, its probabilities are rough.")
    print(
        f"Trained on {about['human']:,} human and {about['machine']:,} machine witnesses, and saved {path}."
    )


def score(options: argparse.Namespace) -> None:
    """Print each conversation's id and score, higher being more human. Labels are ignored.

    With --model the score is the probability of a human. Without, it is the mean LSA cosine between
    questions and answers, which needs a lexicon.
    """
    from mindpixel.judge import lsa

    if options.explain and not options.model:
        raise Refusal("--explain needs a trained judge: add --model PATH.")
    conversations = _read([options.file], labels=False)
    rows: list[tuple[float | None, list[tuple[str, float]]]]
    if options.model:
        judge, space = _judge(options.model)
        scores = (judge.score(conversation, space) for conversation in conversations)
        rows = [(found.human, found.reasons) for found in scores]
        neutral, cause = judge.base_rate, "a witness who said nothing"
        if seen := sum(map(judge.trained_on, conversations)):
            say(f"The judge was trained on {seen:,} of these, so their scores are no test of it.")
    else:
        space = lsa.load(environment.home())
        rows = [(space.humanness(conversation), []) for conversation in conversations]
        neutral, cause = 0, "no question and answer with known words"
    if missing := sum(human is None for human, _ in rows):
        say(f"Gave {neutral:.3g} to {missing:,} of {len(rows):,} conversations, for {cause}.")
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["id", "human", "reasons"] if options.explain else ["id", "human"])
    for conversation, (human, reasons) in zip(conversations, rows, strict=True):
        cells = [guard(conversation.id), f"{neutral if human is None else human:.9f}"]
        why = "; ".join(f"{reason} ({part:+.2f})" for reason, part in reasons)
        writer.writerow([*cells, why] if options.explain else cells)


def evaluate(options: argparse.Namespace) -> None:
    """Compare each agent's scores with the humans': means, ANOVA, Welch's tests, ranking and AUC.

    The scores are the LSA cosines of questions and answers, unless --model or --cross-validate is given.
    """
    from mindpixel.judge import charts, reporting
    from mindpixel.judge.analysis import analyse

    if options.svg:
        _check_output(options.svg, options.files)
    given = _read(options.files)
    labelled = list({(each.id, each.fingerprint()): each for each in given if each.witness}.values())
    if not labelled:
        raise BadFile('No conversation has a label. Give each "witness": "human" or "machine".')
    _left_out(len(given) - len(labelled), "unlabelled or repeated")
    method, scored = _scores(labelled, options)
    if not scored:
        raise Refusal("Too little data: no conversation could be scored.")
    unit = "answer" if method == "lsa" and not options.by_conversation else "conversation"
    analysis = analyse(scored, probabilities=method != "lsa")
    if options.svg:
        with whole_file(options.svg) as file:
            file.write(charts.svg_chart(analysis.agents, reporting.title(method, unit)).encode())
    if options.json:
        print(
            json.dumps(
                {"method": method, "unit": unit, "left_out": len(given) - len(scored), **asdict(analysis)}
            )
        )
    else:
        print(reporting.report(analysis, method, unit))


def _scores(conversations: list[Conversation], options: argparse.Namespace) -> tuple[str, list["Scored"]]:
    from mindpixel.judge import lsa

    scored: list[Scored]
    if options.cross_validate:
        from mindpixel.judge.training import cross_validate

        with progress_bar("Cross-validating") as progress:
            found = cross_validate(conversations, _optional_space(), progress=progress)
        _left_out(len(conversations) - len(found), "silent or repeated")
        return "cross_validation", [(conversation, [human]) for conversation, human in found]
    if options.model:
        judge, space = _judge(options.model)
        unseen = [conversation for conversation in conversations if not judge.trained_on(conversation)]
        if not unseen:
            raise Refusal("The judge was trained on all of these. Give other files, or use --cross-validate.")
        _left_out(len(conversations) - len(unseen), "in the judge's training")
        scored = [(each, [human]) for each in unseen if (human := judge.score(each, space).human) is not None]
        _left_out(len(unseen) - len(scored), "silent")
        return "model", scored
    space = lsa.load(environment.home())
    scored = [(each, cosines) for each in conversations if (cosines := space.cosines(each))]
    _left_out(len(conversations) - len(scored), "without a question and answer in known words")
    if options.by_conversation:
        scored = [(each, [sum(cosines) / len(cosines)]) for each, cosines in scored]
    return "lsa", scored


def _read(paths: Sequence[Path], *, labels: bool = True) -> list[Conversation]:
    conversations: list[Conversation] = []
    for path in paths:
        try:
            rows = list(read_conversations(path, labels=labels))
        except BadFile as refusal:
            raise refusal if str(path) in refusal.detail else BadFile(f"{path}: {refusal.detail}") from None
        name_rejected(path, [row for row in rows if isinstance(row, Rejected)])
        if not (found := [row for row in rows if isinstance(row, Conversation)]):
            raise BadFile(f"{path.name} has no conversation that can be used.")
        conversations += found
    return conversations


def _check_output(path: Path, inputs: Sequence[Path]) -> None:
    if not path.parent.is_dir():
        raise Refusal(f"There is no folder {path.parent}.")
    if path.exists() and not path.is_file():
        raise Refusal(f"{path} is a folder or a device: name a file.")
    if path.resolve() in {file.resolve() for file in inputs}:
        raise Refusal(f"{path} holds the conversations, and would be overwritten: name another file.")


def _judge(path: Path) -> tuple["Judge", "Space | None"]:
    from mindpixel.judge.trained import load

    try:
        judge = load(path)
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal.detail}") from None
    space = _optional_space() if judge.about["lsa"] else None
    if notice := judge.notice(space):
        say(notice)
    return judge, space


def _optional_space() -> "Space | None":
    from mindpixel.judge import lsa

    try:
        return lsa.load(environment.home())
    except Refusal as refusal:
        if refusal.code != "no_lexicon":
            say(refusal.detail)
        return None


def _left_out(count: int, cause: str) -> None:
    if count:
        say(f"Left out {count:,} as {cause}.")
