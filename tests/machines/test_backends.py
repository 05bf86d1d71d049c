"""The machine interface, and the table that builds machines from their settings."""

import json
from contextlib import closing

import pytest

from mindpixel.core.errors import Refusal
from mindpixel.machines.backends import BACKENDS, Backend, Setting, build_machine
from mindpixel.machines.base import BaseMachine
from mindpixel.machines.chat_model import DEFAULT_PROMPT
from mindpixel.machines.persona import PersonaModel
from tests.machines.mocks import is_even

QUESTIONS = {1: "Is 1 even?", 2: "Is 2 even?"}


class OnlyAnswers(BaseMachine):
    def describe(self):
        return {"model": "only answers"}

    def answer_questions(self, questions):
        for question_id, question in questions.items():
            yield question_id, is_even(question) if "even" in question else None


class OnlyReplies(BaseMachine):
    def __init__(self, text):
        self.text = text

    def describe(self):
        return {"model": "only replies"}

    def reply(self, turns):
        return self.text


def test_a_machine_that_only_answers_can_reply():
    machine = OnlyAnswers()
    assert machine.reply(["Is 1 even?"]) == "No."
    assert machine.reply(["Is 1 even?", "No.", "Is 2 even?"]) == "Yes."
    assert machine.reply(["How are you?"]) == ""


@pytest.mark.parametrize(("text", "answer"), [("<think>No?</think>Yes.", "Yes."), ("", None)])
def test_a_machine_that_only_replies_can_answer(text, answer):
    assert dict(OnlyReplies(text).answer_questions(QUESTIONS)) == {1: answer, 2: answer}


def test_a_machine_that_does_neither_is_refused_when_it_is_defined():
    with pytest.raises(TypeError, match="Silent must implement answer_questions or reply"):

        class Silent(BaseMachine):
            pass


@pytest.mark.parametrize("kind", ["baseline", "eliza", "command", "model", "persona"])
def test_every_back_end_has_the_whole_interface(kind, chat):
    settings = {
        "baseline": {"baseline": "random", "seed": 1},
        "eliza": {"baseline": "eliza"},
        "command": {"command": "cat"},
        "model": {"model": "tiny", "base_url": chat.url},
    }
    if kind == "persona":
        machine = PersonaModel(base_url=chat.url, model="tiny", key="", persona="", topic="", notify=print)
    else:
        machine = build_machine(settings[kind], notify=print)
    with closing(machine):
        assert machine.describe()["model"] == machine.describe_conversation()["model"]
        assert json.dumps(machine.identity)
        assert dict(machine.answer_questions(QUESTIONS)).keys() == QUESTIONS.keys()
        assert machine.reply(["Is 2 even?"])


@pytest.mark.parametrize("temperature", [None, 0, 0.0])
def test_a_model_keeps_the_identity_that_saved_runs_have(chat, temperature):
    settings = {"model": "tiny", "base_url": chat.url, "temperature": temperature}
    expected = ["model", [f"{chat.url}/v1/chat/completions", "tiny", 0], DEFAULT_PROMPT]
    with closing(build_machine(settings, notify=print)) as machine:
        assert json.dumps(machine.identity) == json.dumps(expected)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "exactly one of --baseline, --command"),
        ({"baseline": "yes", "command": "cat"}, "exactly one of"),
        ({"baseline": "oracle"}, "--baseline must be eliza, yes, no, random or pmi"),
        ({"command": "cat", "colour": "red"}, "no setting called 'colour'"),
        ({"command": "cat", "timeout": "60"}, "--timeout must be of type float, not str"),
        ({"command": ["cat"]}, "--command must be of type str, not list"),
    ],
)
def test_bad_settings_are_refused_in_a_sentence(settings, message):
    with pytest.raises(Refusal, match=message):
        build_machine(settings, notify=print)


def build_parrot(settings, notify):
    return OnlyReplies(settings["parrot"] * settings["times"] + (settings["prompt"] or ""))


@pytest.fixture
def parrot():
    """Add a back end that has one setting of its own, and shares another with --model."""
    prompt = next(setting for backend in BACKENDS for setting in backend.settings if setting.name == "prompt")
    backend = Backend(
        Setting("parrot", str, "says this 100% of the time"),
        builder=f"{__name__}:build_parrot",
        settings=(Setting("times", int, default=1, limits=(1, 3)), prompt),
    )
    BACKENDS.append(backend)
    yield
    BACKENDS.remove(backend)


def test_one_entry_in_the_table_adds_a_back_end_to_the_command_line(parrot, mist):
    assert mist("--parrot", "No.")["answers"]["1"] == "No."
    result = mist("--parrot", "No.", "--times", 2, "--prompt", "!")
    assert result["answers"]["1"] == "No.No.!"
    assert result["run"]["model"] == "only replies"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--parrot", "No.", "--times", 4], "--times must be from 1 to 3"),
        (["--baseline", "yes", "--times", 1], "--times goes only with --parrot"),
        (["--baseline", "yes", "--prompt", "!"], "--prompt goes only with --model.* or --parrot"),
    ],
)
def test_the_settings_of_a_new_back_end_are_checked(parrot, mist, arguments, message):
    with pytest.raises(SystemExit, match=message):
        mist(*arguments)
