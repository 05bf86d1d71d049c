"""Measure the artificial judge: LSA, the trained judge cross-validated, and the trained judge on other data.

DATA_DIR has conversations/*.jsonl.gz, each a labelled collection, and the corpus text/simplewiki.jsonl.gz.
"""

import argparse
import time
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from tables import heading, row

from mindpixel.judge.analysis import Analysis, analyse_scores
from mindpixel.judge.conversations import Conversation
from mindpixel.judge.lsa import LsaJudge, load_lsa_judge
from mindpixel.judge.trained import TrainedJudge
from mindpixel.judge.training import cross_validate, train_judge
from mindpixel.judge.transcripts import read_conversations
from mindpixel.lexicon.building import build_lexicon
from mindpixel.lexicon.storage import save_lexicon

Collections = Mapping[str, Sequence[Conversation]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--home", type=Path, help="use this data folder's lexicon, and build none")
    options = parser.parse_args()
    paths = sorted(options.data.glob("conversations/*.jsonl.gz"))
    collections = {path.name.partition(".")[0]: read_collection(path) for path in paths}
    if not collections:
        parser.error(f"there are no conversations in {options.data}")
    with TemporaryDirectory() as folder:
        if not options.home:
            save_lexicon(build_lexicon([options.data / "text" / "simplewiki.jsonl.gz"]), Path(folder))
        lsa_judge = load_lsa_judge(options.home or Path(folder))
    measure_lsa(collections, lsa_judge)
    measure_cross_validation(collections, lsa_judge)
    measure_transfer(collections, lsa_judge)


def read_collection(path: Path) -> list[Conversation]:
    return [item for item in read_conversations(path) if isinstance(item, Conversation)]


def measure_lsa(collections: Collections, lsa_judge: LsaJudge) -> None:
    """Print how well the LSA judge does on each collection."""
    heading("Collection", "Human / machine", "No cosine", "LSA AUC", "With no cosine as 0", "ANOVA by answer")
    for name, conversations in collections.items():
        scored = [(conversation, lsa_judge.cosines(conversation)) for conversation in conversations]
        analysis = analyse_scores([(conversation, cosines) for conversation, cosines in scored if cosines])
        with_zeros = analyse_scores([(conversation, cosines or [0]) for conversation, cosines in scored])
        anova = analysis.anova
        row(
            name,
            f"{with_zeros.human:,} / {with_zeros.machine:,}",
            sum(not cosines for _, cosines in scored),
            format_auc(analysis),
            format_auc(with_zeros),
            anova and f"F{anova.df} = {anova.f:.1f}, p = {anova.p:.2g}",
        )


def measure_cross_validation(collections: Collections, lsa_judge: LsaJudge) -> None:
    """Print how well the trained judge does on the collection that it learns from."""
    heading("Collection", "Used", "AUC", "AUC with no lexicon", "Brier (base rate's)", "Calibration error")
    for name, conversations in collections.items():
        analysis = analyse_cross_validation(conversations, lsa_judge)
        without_lsa = analyse_cross_validation(conversations, None)
        brier = error = ""
        if calibration := analysis.calibration:
            brier = f"{calibration.brier:.3f} ({calibration.brier_of_base_rate:.3f})"
            error = f"{calibration.error:.3f}"
        used = f"{analysis.human + analysis.machine:,}"
        row(name, used, format_auc(analysis), format_auc(without_lsa), brier, error)


def analyse_cross_validation(conversations: Sequence[Conversation], lsa_judge: LsaJudge | None) -> Analysis:
    results = cross_validate(conversations, lsa_judge)
    scored = [(conversation, [probability]) for conversation, probability in results]
    return analyse_scores(scored, probabilities=True)


def measure_transfer(collections: Collections, lsa_judge: LsaJudge) -> None:
    """Print how well a judge that was trained on one collection does on the others."""
    heading("Trained on", *collections, "Training")
    for name, conversations in collections.items():
        start = time.perf_counter()
        judge = train_judge(conversations, lsa_judge, files=[name], now=datetime.now(UTC))
        seconds = time.perf_counter() - start
        cells = [describe_transfer(judge, lsa_judge, other) for other in collections.values()]
        row(name, *cells, f"{seconds:.1f} s")


def describe_transfer(judge: TrainedJudge, lsa_judge: LsaJudge, conversations: Sequence[Conversation]) -> str:
    """Return the AUC and Brier score on the conversations that the judge was not trained on."""
    scored = [
        (conversation, [judge.score(conversation, lsa_judge).human])
        for conversation in conversations
        if conversation.replies() and not judge.trained_on(conversation)
    ]
    if not scored:
        return ""
    analysis = analyse_scores(scored, probabilities=True)
    brier = f"; Brier {analysis.calibration.brier:.2f}" if analysis.calibration else ""
    return format_auc(analysis) + brier


def format_auc(analysis: Analysis) -> str:
    auc = analysis.auc
    if not auc.interval:
        return auc.reason
    low, high = auc.interval
    return f"{auc.value:.3f} ({low:.3f} to {high:.3f})"


if __name__ == "__main__":
    main()
