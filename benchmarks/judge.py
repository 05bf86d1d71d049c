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

from mindpixel.judge import lsa, training
from mindpixel.judge.analysis import Analysis, analyse
from mindpixel.judge.conversations import Conversation
from mindpixel.judge.transcripts import read_conversations
from mindpixel.lexicon import building, storage

Collections = Mapping[str, Sequence[Conversation]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--home", type=Path, help="use this data folder's lexicon, and build none")
    options = parser.parse_args()
    collections = {
        path.name.partition(".")[0]: [
            each for each in read_conversations(path) if isinstance(each, Conversation)
        ]
        for path in sorted(options.data.glob("conversations/*.jsonl.gz"))
    }
    if not collections:
        parser.error(f"there are no conversations in {options.data}")
    with TemporaryDirectory() as folder:
        if not options.home:
            storage.save(building.build([options.data / "text" / "simplewiki.jsonl.gz"]), Path(folder))
        space = lsa.load(options.home or Path(folder))
    measure_lsa(collections, space)
    cross_validate(collections, space)
    transfer(collections, space)


def measure_lsa(collections: Collections, space: lsa.Space) -> None:
    heading("Collection", "Human / machine", "No cosine", "LSA AUC", "With no cosine as 0", "ANOVA by answer")
    for name, conversations in collections.items():
        measured = [(each, space.cosines(each)) for each in conversations]
        found = analyse([(each, cosines) for each, cosines in measured if cosines])
        filled = analyse([(each, cosines or [0]) for each, cosines in measured])
        anova = found.anova and f"F{found.anova.df} = {found.anova.f:.1f}, p = {found.anova.p:.2g}"
        missing = sum(not cosines for _, cosines in measured)
        row(name, f"{filled.human:,} / {filled.machine:,}", missing, auc(found), auc(filled), anova)


def cross_validate(collections: Collections, space: lsa.Space) -> None:
    heading("Collection", "Used", "AUC", "AUC with no lexicon", "Brier (base rate's)", "Calibration error")
    for name, conversations in collections.items():
        found, plain = (
            analyse(
                [(each, [p]) for each, p in training.cross_validate(conversations, given)], probabilities=True
            )
            for given in (space, None)
        )
        fit = found.calibration
        figures = (f"{fit.brier:.3f} ({fit.brier_of_base_rate:.3f})", f"{fit.error:.3f}") if fit else ("", "")
        row(name, f"{found.human + found.machine:,}", auc(found), auc(plain), *figures)


def transfer(collections: Collections, space: lsa.Space) -> None:
    heading("Trained on", *collections, "Training")
    for name, conversations in collections.items():
        start = time.perf_counter()
        judge = training.train(conversations, space, files=[name], now=datetime.now(UTC))
        seconds, cells = time.perf_counter() - start, []
        for others in collections.values():
            unseen = [each for each in others if each.replies() and not judge.trained_on(each)]
            scored = [(each, [judge.score(each, space).human]) for each in unseen]
            found = analyse(scored, probabilities=True) if scored else None
            brier = f"; Brier {found.calibration.brier:.2f}" if found and found.calibration else ""
            cells.append(auc(found) + brier if found else "")
        row(name, *cells, f"{seconds:.1f} s")


def auc(analysis: Analysis) -> str:
    found = analysis.auc
    return (
        "{:.3f} ({:.3f} to {:.3f})".format(found.value, *found.interval) if found.interval else found.reason
    )


if __name__ == "__main__":
    main()
