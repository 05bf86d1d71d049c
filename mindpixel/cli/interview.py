"""The `mindpixel interview` command, which puts a machine through the five-phase interview."""

import argparse
import json
from collections.abc import Mapping
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any

from mindpixel.cli.common import Commands, add_command, print_status, progress_bar
from mindpixel.cli.connecting import LOCAL_LINK_NOTE, connect_to_site
from mindpixel.cli.machine_options import add_machine_options, read_machine_settings
from mindpixel.core.errors import Refusal
from mindpixel.core.text import MAX_ANSWER_LENGTH
from mindpixel.machines.backends import PATIENCE, build_machine
from mindpixel.machines.base import BaseMachine

if TYPE_CHECKING:
    from mindpixel.machines.site import Document, Site

MAX_REPEATS = 1000
MAX_PATIENCE_SECONDS = 86_400
PHASE_COLUMN_WIDTH = 14
MIN_COLUMN_WIDTH = 5


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "interview", run_interviews)
    add_machine_options(parser, for_conversation=True)
    group = parser.add_argument_group("the interview")
    group.add_argument(
        "--site", metavar="URL", help="default: the local site; MINDPIXEL_KEY names the machine"
    )
    group.add_argument(
        "--form", choices=("short", "full"), default="full", help="5 prompts or 25 (default: full)"
    )
    group.add_argument("--offer", action="store_true", help="let people judge it, blind")
    group.add_argument(
        "--repeat", type=int, default=1, metavar="N", help="take this many, for a framing effect"
    )
    group.add_argument("--resume", metavar="ID", help="go on with an interrupted interview")
    group.add_argument(
        "--patience",
        type=float,
        default=PATIENCE.default,
        metavar="SECONDS",
        help="for a command's first line (default: %(default)s)",
    )
    parser.add_argument("--json", action="store_true", help="print each interview as a line of JSON")


def run_interviews(options: argparse.Namespace) -> None:
    """Put a baseline, a program or a language model through the five-phase interview."""
    if not (1 <= options.repeat <= MAX_REPEATS and 0 < options.patience <= MAX_PATIENCE_SECONDS):
        raise Refusal(
            f"--repeat must be from 1 to {MAX_REPEATS:,}, "
            f"and --patience from over 0 to {MAX_PATIENCE_SECONDS:,}."
        )
    settings = read_machine_settings(options) | {"patience": options.patience}
    with ExitStack() as stack:
        site = None
        for index in range(options.repeat):
            # Each interview gets a new machine, so that it remembers nothing of the one before.
            with closing(build_machine(settings, notify=print_status)) as machine:
                # The site is opened only now, so that bad settings are refused before a database is made.
                site = site or stack.enter_context(connect_to_site(options.site))
                if options.resume and index == 0:
                    interview = site.resume_interview(options.resume)
                else:
                    interview = site.start_interview(
                        {"form": options.form, "offer": options.offer, "run": machine.describe_conversation()}
                    )
                interview = _answer_remaining_prompts(site, machine, interview)
            output = json.dumps(interview, ensure_ascii=False) if options.json else _format_profile(interview)
            print(output, flush=True)
    if options.site is None and not options.json:
        print(LOCAL_LINK_NOTE)


def _answer_remaining_prompts(site: "Site", machine: BaseMachine, interview: "Document") -> "Document":
    """Send the site the machine's reply to each prompt, and return the finished interview."""
    try:
        with progress_bar("Interviewing") as show_progress:
            while prompt := interview["prompt"]:
                answer = machine.reply(_list_turns(interview))
                if len(answer) > MAX_ANSWER_LENGTH:
                    print_status(f"Answer {prompt['position']} was cut to {MAX_ANSWER_LENGTH:,} characters.")
                    answer = answer[:MAX_ANSWER_LENGTH]
                interview = site.answer_interview(interview["id"], prompt["position"], answer)
                show_progress(prompt["position"], interview["size"])
    finally:
        if interview["prompt"] and interview["answers"]:
            print_status(f"Its answers are kept. To go on, add --resume {interview['id']}")
    return interview


def _list_turns(interview: "Document") -> list[str]:
    """Return the prompts and answers so far, ending with the prompt that has no answer yet."""
    turns = []
    for step in interview["answers"]:
        turns += [step["text"], step["answer"] or ""]
    return [*turns, interview["prompt"]["text"]]


def _format_profile(interview: "Document") -> str:
    """Return a table with a row for each phase, followed by the link to the report."""
    titles = ["words", *interview["profile"][0]["markers"], "variation", "concrete", "LSA"]
    widths = [max(len(title), MIN_COLUMN_WIDTH) for title in titles]
    rows = [("", titles)] + [(row["phase"], _format_phase_cells(row)) for row in interview["profile"]]
    lines = []
    for phase, cells in rows:
        aligned_cells = [cell.rjust(width) for cell, width in zip(cells, widths, strict=True)]
        lines.append(phase.ljust(PHASE_COLUMN_WIDTH) + " ".join(aligned_cells))
    return "\n".join([*lines, f"Report: {interview['url']}"])


def _format_phase_cells(row: Mapping[str, Any]) -> list[str]:
    cells = [str(row["words"])]
    cells += [str(len(matches)) for matches in row["markers"].values()]
    for name in ("sentence_variation", "concreteness", "lsa"):
        cells.append("–" if row[name] is None else f"{row[name]:.2f}")
    return cells
