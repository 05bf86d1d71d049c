"""Collect what a site says. The recording asks the release, and the tests ask today's code the same."""

import hashlib
import json

from tests.upgrade.sites import Visitor, json_lines

# These read the lexicon and the trained judge in the data folder, and the releases in the database.
COMMANDS = (
    "lexicon synonym big large cold",
    "judge score files/chats.jsonl",
    "judge score files/chats.jsonl --model home/judge.npz",
    "release list",
)


def ask_over_http(site, notes):
    """Return the status of each recorded address, and the content of each document, by who asked."""
    visitors = {name: Visitor(site, cookies=cookies) for name, cookies in notes["cookies"].items()}
    answers = {}
    for name, address in notes["pages"]:
        answers[f"{address} for {name}"] = {"http_status": visitors[name].client.get(address).status_code}
    for name, address in notes["documents"]:
        response = visitors[name].client.get(address)
        answers[f"{address} for {name}"] = {
            "http_status": response.status_code,
            "body": _content(site, response),
        }
    return answers


def ask_on_command_line(site):
    """Return what each command prints, and the rows of both exports."""
    answers = {}
    for command in COMMANDS:
        lines = site.run(*command.split()).stdout.splitlines()
        answers[command] = [[_number_or_text(cell) for cell in line.split(",")] for line in lines]
    questions, votes = (
        json_lines(site.run("export", table, "--format", "jsonl").stdout) for table in ("questions", "votes")
    )
    # The order of the questions depends on which are settled, so each row is looked up by its key.
    answers["questions.jsonl"] = {str(row["id"]): row for row in questions}
    answers["votes.jsonl"] = {f"{row['question_id']} {row['voter']}": row for row in votes}
    return answers


def _content(site, response):
    if response.url.path.startswith("/data/"):
        return hashlib.sha256(response.content).hexdigest()
    text = response.text.replace(site.url, "http://site")
    return json_lines(text) if response.url.path.endswith(".jsonl") else json.loads(text)


def _number_or_text(cell):
    try:
        return float(cell)
    except ValueError:
        return cell
