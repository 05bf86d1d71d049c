"""The built-in sets of questions: model-written, provisional, and the same in every install."""

import csv
from functools import cache
from importlib.resources import files

from mindpixel.core.batteries import Mindpixel
from mindpixel.core.text import DEFAULT_LANGUAGE
from mindpixel.corpus.models import STARTER, STARTER_PAIRS, provisional_basis

# Scores cite these releases, so their files never change. Corrections go into a new release.
RELEASE = "starter-1"
PAIRS_RELEASE = "pairs-1"
# The source that each release's questions have in a site's corpus.
SOURCE_BY_RELEASE = {RELEASE: STARTER, PAIRS_RELEASE: STARTER_PAIRS}
RELEASES = tuple(SOURCE_BY_RELEASE)
BASIS = provisional_basis(STARTER)
CREDIT = "Model-written for Mindpixel"


@cache
def load_mindpixels(release: str = RELEASE) -> tuple[Mindpixel, ...]:
    """Read one of `RELEASES` from its file in this package."""
    with files("mindpixel.corpus").joinpath(f"{release}.csv").open(encoding="utf-8") as stream:
        return tuple(
            Mindpixel(
                text=row["question"],
                answer=row["answer"] == "yes",
                topic=row["topic"],
                language=DEFAULT_LANGUAGE,
                basis=BASIS,
                pair=row.get("pair", ""),
            )
            for row in csv.DictReader(stream)
        )
