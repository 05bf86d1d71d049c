"""The `mindpixel mist` command, which takes one machine through one battery."""

import argparse
import json
from contextlib import closing
from typing import Any

from mindpixel.cli.common import Commands, add_command, print_status, progress_bar
from mindpixel.cli.connecting import LOCAL_LINK_NOTE, connect_to_site
from mindpixel.cli.machine_options import add_machine_options, read_machine_settings
from mindpixel.cli.mist_report import format_result
from mindpixel.core import environment
from mindpixel.core.battery_request import BatteryRequest, Option
from mindpixel.core.text import MAX_MACHINE_NAME_LENGTH, clean_line
from mindpixel.machines.backends import build_machine


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "mist", run_mist)
    add_machine_options(parser)
    parser.add_argument("--name", type=_parse_name, help="the name in the result and its citation")
    battery = parser.add_argument_group("the battery")
    battery.add_argument(
        "--site", metavar="URL", help="default: the local corpus; MINDPIXEL_KEY names the machine"
    )
    for name, option in BatteryRequest.options().items():
        battery.add_argument(f"--{name.replace('_', '-')}", help=option.help, **_argument_settings(option))
    parser.add_argument("--retrial", action="store_true", help="ask again in a new order, for consistency")
    parser.add_argument("--fresh", action="store_true", help="discard an interrupted run's answers")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def _parse_name(text: str) -> str:
    if not 0 < len(name := clean_line(text)) <= MAX_MACHINE_NAME_LENGTH:
        raise argparse.ArgumentTypeError(f"a name has 1 to {MAX_MACHINE_NAME_LENGTH} characters")
    return name


def _argument_settings(option: Option) -> dict[str, Any]:
    """Return argparse's arguments for one field of a battery request."""
    if option.type is bool:
        return {"action": "store_true", "default": None}
    value_type = None if option.type is str else option.type
    return {"type": value_type, "metavar": option.metavar, "choices": option.limits.get("choices")}


def run_mist(options: argparse.Namespace) -> None:
    """Run a baseline, a program, a language model or recorded answers through a battery, and print its score.

    After an interruption, the same command resumes.
    """
    from mindpixel.machines.runner import BatteryRunner  # It loads the HTTP client, which --help must not.

    home = environment.ensure_data_folder()
    request = BatteryRequest(**{name: getattr(options, name) for name in BatteryRequest.options()})
    # This comes before a model is downloaded and loaded, which can take minutes.
    request.validate()
    if options.baseline and environment.read_text("MINDPIXEL_KEY"):
        print_status("MINDPIXEL_KEY is set, so this baseline's answers count towards that machine's score.")
    settings = read_machine_settings(options) | {"seed": request.seed}
    results = []
    with (
        closing(build_machine(settings, notify=print_status)) as machine,
        connect_to_site(options.site) as site,
    ):
        runner = BatteryRunner(site, machine, home, print_status, progress_bar, options.name)
        for result in runner.run(request, retrial=options.retrial, fresh=options.fresh):
            results.append(result)
            if not options.json:
                print(format_result(result, home=home), flush=True)
    if options.json:
        document = {**results[0], "retrial": results[1]} if options.retrial else results[0]
        print(json.dumps(document, ensure_ascii=False))
    elif options.site is None:
        print(LOCAL_LINK_NOTE)
