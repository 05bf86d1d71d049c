"""The starter questions: model-written, provisional, and the same in every install."""

import csv
from functools import cache
from importlib.resources import files

from mindpixel.core.batteries import Mindpixel
from mindpixel.core.text import DEFAULT_LANGUAGE
from mindpixel.corpus.models import STARTER, provisional_basis

# Scores cite this release, so its file never changes. Corrections go into a new release.
RELEASE = "starter-1"
BASIS = provisional_basis(STARTER)
CREDIT = "Model-written for Mindpixel"


@cache
def load_mindpixels() -> tuple[Mindpixel, ...]:
    """Read the starter questions from the file in this package."""
    with files("mindpixel.corpus").joinpath(f"{RELEASE}.csv").open(encoding="utf-8") as stream:
        return tuple(
            Mindpixel(row["question"], row["answer"] == "yes", row["topic"], DEFAULT_LANGUAGE, BASIS)
            for row in csv.DictReader(stream)
        )
