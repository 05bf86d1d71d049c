"""Print, as JSON, the commands, environment variables, entry points and public Python names of a checkout.

Run it as a script, with the checkout both on `PYTHONPATH` and as its argument. It connects to nothing.
`compare.broken_promises` says how each property of an entry may change.
"""

import argparse
import ast
import dataclasses
import importlib
import inspect
import json
import os
import pkgutil
import sys
import tomllib
from contextlib import suppress
from pathlib import Path
from unittest import mock

PUBLIC_MODULES = [
    f"mindpixel.core.{name}" for name in ("agreement", "answers", "consensus", "errors", "scoring")
]
WITNESS = {"MINDPIXEL_WITNESS_URL": "https://one.invalid/v1", "MINDPIXEL_WITNESS_MODEL": "one"}
# A valid value for each variable that the settings read. None is the default.
VARIABLES = {
    "DATABASE_URL": "postgres://user:password@database.invalid/mindpixel",
    "REDIS_URL": "redis://redis.invalid:6379/0",
    "MINDPIXEL_HOME": "another-home",
    "MINDPIXEL_SITE_URL": "https://site.invalid",
    "MINDPIXEL_PROXIES": "2",
    "MINDPIXEL_SECRET_KEY": "0123456789" * 5,
    "MINDPIXEL_QUORUM": "3",
    "MINDPIXEL_HOLD_ALL": "on",
    "MINDPIXEL_HOLD_WORDS": "one,two",
    "MINDPIXEL_SEALED_SHARE": "0.25",
    "MINDPIXEL_SEALED_DAYS": "30",
    "MINDPIXEL_SEALED_EXPOSURE": "50",
    "MINDPIXEL_SEALED_QUOTA": "2",
    "MINDPIXEL_METRICS_TOKEN": "0123456789abcdef",
    "MINDPIXEL_RATE_LIMITS": "off",
    "MINDPIXEL_WITNESS_URL": "https://two.invalid/v1",
    "MINDPIXEL_WITNESS_MODEL": "two",
    "MINDPIXEL_WITNESS_KEY": "a-key",
    "MINDPIXEL_WITNESS_PERSONA": "A student.",
    "MINDPIXEL_WITNESS_HOSTS": "one,two",
}


def describe_variables():
    """List the variables whose example value changes the settings."""

    def load_settings(variables):
        with mock.patch.dict(os.environ, WITNESS | variables):
            for name in [name for name in sys.modules if name.startswith("mindpixel.settings")]:
                del sys.modules[name]
            module = importlib.import_module("mindpixel.settings")
        return {name: repr(value) for name, value in vars(module).items() if name.isupper()}

    usual = load_settings({})
    effective = [name for name, value in VARIABLES.items() if load_settings({name: value}) != usual]
    assert load_settings({}) == usual, "The settings differ on every load, so no effect can be seen."
    return {f"variable {name}": {"example": VARIABLES[name]} for name in effective}


def describe_commands(main):
    """Describe the parser that `main` builds, by stopping it at the moment that it would parse."""
    with mock.patch.object(argparse.ArgumentParser, "parse_known_args", autospec=True) as parse:
        parse.side_effect = SystemExit
        with suppress(SystemExit):
            main()
    return dict(_describe_parser(parse.call_args.args[0], "command mindpixel"))


def _describe_parser(parser, command):
    required, position = [], 0
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, subparser in action.choices.items():
                yield from _describe_parser(subparser, f"{command} {name}")
            continue
        position += not action.option_strings
        names = action.option_strings or [f"argument {position}"]
        required += names[:1] if action.required else []
        entry = {"values": action.nargs, "offers": list(action.choices or [])}
        if action.default not in (None, argparse.SUPPRESS):
            entry["default"] = str(action.default)
        yield from ((f"{command} {name}", entry) for name in names)
    yield command, {"requires": required}


def describe_entry_points(checkout, scripts):
    from celery.app.utils import find_app

    entries = {f"script {name}": {"target": target} for name, target in scripts.items()}
    entries["file manage.py"] = {"exists": (checkout / "manage.py").is_file()}
    entries["WSGI mindpixel.wsgi:application"] = {
        "callable": callable(pkgutil.resolve_name("mindpixel.wsgi:application"))
    }
    entries["celery -A worker"] = {"queue": find_app("worker").conf.task_default_queue}
    return entries


def describe_module(name):
    """Describe each public name. One that the module only imports is marked, and is no promise."""
    module = importlib.import_module(name)
    imports = [
        n for n in ast.parse(inspect.getsource(module)).body if isinstance(n, ast.Import | ast.ImportFrom)
    ]
    imported = {alias.asname or alias.name for statement in imports for alias in statement.names}
    entries = {}
    for attribute, value in vars(module).items():
        ours = getattr(value, "__module__", "").startswith("mindpixel")
        if not attribute.startswith("_") and (ours or attribute.isupper()):
            entry = _describe_callable(value) if ours and callable(value) else {}
            entries[f"python {name}.{attribute}"] = entry | (
                {"imported": True} if attribute in imported else {}
            )
    return entries


def _describe_callable(value):
    parameters = inspect.signature(value).parameters.values()
    named = [each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    entry = {
        "order": [each.name for each in named if each.kind != each.KEYWORD_ONLY],
        "requires": [each.name for each in named if each.default is each.empty],
        "offers": [each.name for each in named]
        + [f"{each.name}={each.default!r}" for each in named if each.default is not each.empty]
        + ["**" for each in parameters if each.kind == each.VAR_KEYWORD],
    }
    if inspect.isclass(value):
        entry["offers"] += [f"is a {base.__name__}" for base in value.__mro__[1:-1]]
        entry["offers"] += [
            f".{name}" for name in dir(value) if not name.startswith("_") and not hasattr(Exception, name)
        ]
        entry["offers"] += (
            [f".{each.name}" for each in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
        )
        entry |= {name: getattr(value, name) for name in ("status", "code") if hasattr(value, name)}
    return entry


def describe(checkout):
    scripts = tomllib.loads((checkout / "pyproject.toml").read_text())["project"]["scripts"]
    entries = describe_variables() | describe_commands(pkgutil.resolve_name(scripts["mindpixel"]))
    entries |= describe_entry_points(checkout, scripts)
    for name in PUBLIC_MODULES:
        entries |= describe_module(name)
    return entries


if __name__ == "__main__":
    print(json.dumps(describe(Path(sys.argv[1]))))
