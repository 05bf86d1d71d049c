"""The `account` command, which creates an account or resets its password."""

import argparse
import getpass
import secrets
import sys

from mindpixel.cli.common import Commands, add_command, open_site, print_status
from mindpixel.core.errors import Refusal

GENERATED_PASSWORD_BYTES = 12


def add_commands(commands: Commands) -> None:
    """Add the `account` command."""
    parser = add_command(commands, "account", account)
    parser.add_argument("name")
    parser.add_argument("--operator", action="store_true", help="let it moderate and use /admin/")


def account(options: argparse.Namespace) -> None:
    """Make an account, or reset its password.

    The password is asked for, or read from standard input. An empty one is generated and printed.
    An account that is made here is approved for the sealed pool.
    """
    open_site()
    from mindpixel.mist.actions.approving import approve_from_terminal
    from mindpixel.people.actions.accounts import create_or_reset_account
    from mindpixel.people.models import Person, normalize_username

    typed_password = _ask_password()
    password = typed_password or secrets.token_urlsafe(GENERATED_PASSWORD_BYTES)
    is_new = not Person.objects.filter(username=normalize_username(options.name)).exists()
    person, code = create_or_reset_account(name=options.name, password=password, operator=options.operator)
    if is_new:
        approve_from_terminal(person)
    print_status(
        f"{person} can now sign in at /account/sign-in/" + (" and use /admin/" if person.is_staff else "")
    )
    if not typed_password:
        print(f"Password: {password}")
    print(f"Recovery code: {code}")


def _ask_password() -> str:
    """Return the password from the terminal or from standard input. It may be empty."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    try:
        password = getpass.getpass("Password (empty to generate one): ")
        if password and password != getpass.getpass("Again: "):
            raise Refusal("The two passwords differ, so nothing was changed.")
    except EOFError:
        raise Refusal("No password was given, so nothing was changed.") from None
    return password
