"""The `mindpixel judge` commands, which train, run and evaluate the artificial judge. They need no database.

Modules that use NumPy or scikit-learn are imported inside functions, so that other commands start quickly.
"""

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
    open_output_file,
    print_rejected_rows,
    print_status,
    progress_bar,
)
from mindpixel.core import environment
from mindpixel.core.errors import BadFile, Refusal
from mindpixel.core.text import clean_line
from mindpixel.files.formulas import escape_formula
from mindpixel.files.rows import Rejected
from mindpixel.judge.conversations import Conversation
from mindpixel.judge.transcripts import read_conversations

if TYPE_CHECKING:
    from mindpixel.judge.analysis import ScoredConversation
    from mindpixel.judge.lsa import LsaJudge
    from mindpixel.judge.trained import TrainedJudge

_FILE_HELP = "conversations, as JSON lines"


def add_commands(commands: Commands) -> None:
    """Add `judge train`, `judge score` and `judge evaluate`."""
    group = add_group(commands, "judge", "Tell humans from machines in conversations, by LSA or by training.")
    parser = add_command(group, "train", run_train)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help=f"labelled {_FILE_HELP}")
    parser.add_argument("--model", type=Path, metavar="PATH", help="where to save it (default: the site's)")

    parser = add_command(group, "score", run_score)
    parser.add_argument("file", type=Path, metavar="FILE", help=_FILE_HELP)
    parser.add_argument(
        "--model", type=Path, metavar="PATH", help="a trained judge (default: the LSA cosine)"
    )
    parser.add_argument("--explain", action="store_true", help="add a column of the features that decided")

    parser = add_command(group, "evaluate", run_evaluate)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help=f"labelled {_FILE_HELP}")
    method = parser.add_mutually_exclusive_group()
    method.add_argument("--model", type=Path, metavar="PATH", help="test a trained judge, not LSA")
    method.add_argument("--cross-validate", action="store_true", help="train and test on 5 folds of groups")
    method.add_argument("--by-conversation", action="store_true", help="one LSA score for all its answers")
    parser.add_argument("--svg", type=Path, metavar="FILE", help="also save the chart")
    parser.add_argument("--json", action="store_true")


def run_train(options: argparse.Namespace) -> None:
    """Learn style, relatedness and the profile's markers from labelled conversations."""
    from mindpixel.judge.trained import DEFAULT_FILE, save_trained_judge
    from mindpixel.judge.training import RECOMMENDED_WITNESSES_PER_KIND, select_usable, train_judge

    path = options.model or environment.ensure_data_folder() / DEFAULT_FILE
    _check_output_path(path, options.files)
    conversations = _read_files(options.files)
    lsa_judge = _load_optional_lsa_judge()
    _report_left_out(len(conversations) - len(select_usable(conversations)), "unlabelled, silent or repeated")
    file_names = list(dict.fromkeys(clean_line(file.name) for file in options.files))
    judge = train_judge(conversations, lsa_judge, files=file_names, now=datetime.now(UTC))
    save_trained_judge(judge, path)

    human_count, machine_count = judge.description["human"], judge.description["machine"]
    if lsa_judge is None:
        print_status("Trained without LSA, which needs a lexicon: see `mindpixel lexicon build --help`.")
    if min(human_count, machine_count) < RECOMMENDED_WITNESSES_PER_KIND:
        print_status(
            f"With under {RECOMMENDED_WITNESSES_PER_KIND} witnesses of a kind, its probabilities are rough."
        )
    print(f"Trained on {human_count:,} human and {machine_count:,} machine witnesses, and saved {path}.")


def run_score(options: argparse.Namespace) -> None:
    """Print each conversation's id and score, higher being more human. Labels are ignored.

    With --model the score is the probability of a human. Without, it is the mean LSA cosine between
    questions and answers, which needs a lexicon.
    """
    from mindpixel.judge.lsa import load_lsa_judge
    from mindpixel.judge.trained import Score

    if options.explain and not options.model:
        raise Refusal("--explain needs a trained judge: add --model PATH.")
    conversations = _read_files([options.file], labels=False)
    if options.model:
        judge, lsa_judge = _load_judges(options.model)
        scores = [judge.score(conversation, lsa_judge) for conversation in conversations]
        default_score, default_cause = judge.base_rate, "a witness who said nothing"
        if trained_count := sum(map(judge.trained_on, conversations)):
            print_status(
                f"The judge was trained on {trained_count:,} of these, so their scores are no test of it."
            )
    else:
        lsa_judge = load_lsa_judge(environment.ensure_data_folder())
        scores = [Score(lsa_judge.humanness(conversation), []) for conversation in conversations]
        default_score, default_cause = 0, "no question and answer with known words"
    if unscored := sum(score.human is None for score in scores):
        print_status(
            f"Gave {default_score:.3g} to {unscored:,} of {len(scores):,} conversations, for {default_cause}."
        )

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["id", "human", "reasons"] if options.explain else ["id", "human"])
    for conversation, score in zip(conversations, scores, strict=True):
        value = default_score if score.human is None else score.human
        cells = [escape_formula(conversation.id), f"{value:.9f}"]
        if options.explain:
            cells.append("; ".join(f"{reason} ({log_odds:+.2f})" for reason, log_odds in score.reasons))
        writer.writerow(cells)


def run_evaluate(options: argparse.Namespace) -> None:
    """Compare each agent's scores with the humans': means, ANOVA, Welch's tests, ranking and AUC.

    The scores are the LSA cosines of questions and answers, unless --model or --cross-validate is given.
    """
    from mindpixel.judge.analysis import analyse_scores
    from mindpixel.judge.charts import draw_svg_chart
    from mindpixel.judge.reporting import format_report, format_title

    if options.svg:
        _check_output_path(options.svg, options.files)
    conversations = _read_files(options.files)
    labelled = _select_labelled(conversations)
    if options.cross_validate:
        method, scored = "cross_validation", _score_by_cross_validation(labelled)
    elif options.model:
        method, scored = "model", _score_by_trained_judge(labelled, options.model)
    else:
        method, scored = "lsa", _score_by_lsa(labelled, by_conversation=options.by_conversation)
    if not scored:
        raise Refusal("Too little data: no conversation could be scored.")

    unit = "answer" if method == "lsa" and not options.by_conversation else "conversation"
    analysis = analyse_scores(scored, probabilities=method != "lsa")
    if options.svg:
        with open_output_file(options.svg) as file:
            file.write(draw_svg_chart(analysis.agents, format_title(method, unit)).encode())
    if options.json:
        left_out = len(conversations) - len(scored)
        print(json.dumps({"method": method, "unit": unit, "left_out": left_out, **asdict(analysis)}))
    else:
        print(format_report(analysis, method, unit))


def _select_labelled(conversations: list[Conversation]) -> list[Conversation]:
    """Return the conversations that have a label. One with the same id and words as another counts once."""
    distinct = {
        (conversation.id, conversation.fingerprint()): conversation
        for conversation in conversations
        if conversation.witness
    }
    if not distinct:
        raise BadFile('No conversation has a label. Give each "witness": "human" or "machine".')
    _report_left_out(len(conversations) - len(distinct), "unlabelled or repeated")
    return list(distinct.values())


def _score_by_cross_validation(conversations: list[Conversation]) -> list["ScoredConversation"]:
    from mindpixel.judge.training import cross_validate

    with progress_bar("Cross-validating") as progress:
        probabilities = cross_validate(conversations, _load_optional_lsa_judge(), progress=progress)
    _report_left_out(len(conversations) - len(probabilities), "silent or repeated")
    return [(conversation, [probability]) for conversation, probability in probabilities]


def _score_by_trained_judge(conversations: list[Conversation], path: Path) -> list["ScoredConversation"]:
    judge, lsa_judge = _load_judges(path)
    unseen = [conversation for conversation in conversations if not judge.trained_on(conversation)]
    if not unseen:
        raise Refusal("The judge was trained on all of these. Give other files, or use --cross-validate.")
    _report_left_out(len(conversations) - len(unseen), "in the judge's training")
    scored: list[ScoredConversation] = []
    for conversation in unseen:
        probability = judge.score(conversation, lsa_judge).human
        if probability is not None:
            scored.append((conversation, [probability]))
    _report_left_out(len(unseen) - len(scored), "silent")
    return scored


def _score_by_lsa(conversations: list[Conversation], *, by_conversation: bool) -> list["ScoredConversation"]:
    from mindpixel.judge.lsa import load_lsa_judge

    lsa_judge = load_lsa_judge(environment.ensure_data_folder())
    scored: list[ScoredConversation] = []
    for conversation in conversations:
        if cosines := lsa_judge.cosines(conversation):
            scored.append((conversation, [sum(cosines) / len(cosines)] if by_conversation else cosines))
    _report_left_out(len(conversations) - len(scored), "without a question and answer in known words")
    return scored


def _read_files(paths: Sequence[Path], *, labels: bool = True) -> list[Conversation]:
    """Return the conversations in the files, and tell the user about each row that was rejected."""
    conversations: list[Conversation] = []
    for path in paths:
        try:
            rows = list(read_conversations(path, labels=labels))
        except BadFile as refusal:
            if str(path) in refusal.detail:
                raise
            raise BadFile(f"{path}: {refusal.detail}") from None
        print_rejected_rows(path, [row for row in rows if isinstance(row, Rejected)])
        accepted = [row for row in rows if isinstance(row, Conversation)]
        if not accepted:
            raise BadFile(f"{path.name} has no conversation that can be used.")
        conversations += accepted
    return conversations


def _check_output_path(path: Path, inputs: Sequence[Path]) -> None:
    """Refuse a path that cannot be written or that is one of the inputs, before the slow work starts."""
    if not path.parent.is_dir():
        raise Refusal(f"There is no folder {path.parent}.")
    if path.exists() and not path.is_file():
        raise Refusal(f"{path} is a folder or a device: name a file.")
    if path.resolve() in {file.resolve() for file in inputs}:
        raise Refusal(f"{path} holds the conversations, and would be overwritten: name another file.")


def _load_judges(path: Path) -> tuple["TrainedJudge", "LsaJudge | None"]:
    """Load a trained judge, and the LSA judge too if it was trained with one. Warn if they do not match."""
    from mindpixel.judge.trained import load_trained_judge

    try:
        judge = load_trained_judge(path)
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal.detail}") from None
    lsa_judge = _load_optional_lsa_judge() if judge.about["lsa"] else None
    if notice := judge.notice(lsa_judge):
        print_status(notice)
    return judge, lsa_judge


def _load_optional_lsa_judge() -> "LsaJudge | None":
    """Return the LSA judge if there is a usable lexicon. If there is an unusable one, tell the user why."""
    from mindpixel.judge.lsa import load_lsa_judge

    try:
        return load_lsa_judge(environment.ensure_data_folder())
    except Refusal as refusal:
        if refusal.code != "no_lexicon":
            print_status(refusal.detail)
        return None


def _report_left_out(count: int, cause: str) -> None:
    if count:
        print_status(f"Left out {count:,} as {cause}.")
