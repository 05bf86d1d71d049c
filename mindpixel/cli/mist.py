"""`mindpixel mist`: one machine, one battery, one score."""

import argparse
import json
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any

from mindpixel.cli import mist_machine, mist_report
from mindpixel.cli.common import Commands, add_command, open_site, progress_bar, say
from mindpixel.core import environment
from mindpixel.core.battery_request import BatteryRequest, Option

if TYPE_CHECKING:
    from mindpixel.machines.site import Site


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "mist", mist)
    mist_machine.add_options(parser)
    battery = parser.add_argument_group("the battery")
    battery.add_argument(
        "--site", metavar="URL", help="default: the local corpus; MINDPIXEL_KEY names the machine"
    )
    for name, option in BatteryRequest.options().items():
        battery.add_argument(f"--{name.replace('_', '-')}", help=option.help, **_argument_settings(option))
    parser.add_argument("--retrial", action="store_true", help="ask again in a new order, for consistency")
    parser.add_argument("--fresh", action="store_true", help="discard an interrupted run's answers")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def _argument_settings(option: Option) -> dict[str, Any]:
    if option.type is bool:
        return {"action": "store_true", "default": None}
    value_type = None if option.type is str else option.type
    return {"type": value_type, "metavar": option.metavar, "choices": option.limits.get("choices")}


def mist(options: argparse.Namespace) -> None:
    """Run a baseline, a program or a language model through a battery, and print its score.

    After an interruption, the same command resumes.
    """
    from mindpixel.machines.runner import Runner

    home = environment.home()
    request = BatteryRequest(**{name: getattr(options, name) for name in BatteryRequest.options()})
    if options.baseline and environment.text("MINDPIXEL_KEY"):
        say("MINDPIXEL_KEY is set, so this baseline's answers count towards that machine's score.")
    with ExitStack() as stack:
        machine = mist_machine.build(options, stack, home=home, seed=options.seed)
        runner = Runner(connect(options.site, stack), machine, home, say, progress_bar)
        results = []
        for result in runner.results(request, retrial=options.retrial, fresh=options.fresh):
            results.append(result)
            if not options.json:
                print(mist_report.summary(result, home=home), flush=True)
    if options.json:
        document = {**results[0], "retrial": results[1]} if options.retrial else results[0]
        print(json.dumps(document, ensure_ascii=False))
    elif options.site is None:
        print("The link opens while `mindpixel serve` is running.")


def connect(address: str | None, stack: ExitStack) -> "Site":
    from mindpixel.machines import credentials
    from mindpixel.machines.site import RemoteSite

    if address is not None:
        key = environment.key(credentials.SITE_KEY)
        return stack.enter_context(closing(RemoteSite(address, key=key, notify=say)))
    open_site()
    from mindpixel.cli.mist_local import LocalSite

    return LocalSite()
