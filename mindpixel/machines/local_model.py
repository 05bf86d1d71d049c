"""A Hugging Face model that runs on this computer, as a machine."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mindpixel.core.errors import Refusal
from mindpixel.machines.base import AnswerStream, BaseMachine, MachineSettings, Notify, Prediction
from mindpixel.machines.credentials import hide_secrets
from mindpixel.machines.prompts import DEFAULT_PROMPT, add_placeholder, describe_model, fill_prompt

if TYPE_CHECKING:
    from mindpixel.machines.pretrained import PretrainedModel

REQUIRED_PACKAGES = ("torch", "transformers")
# A model that gives yes and no less than this much probability, on average, is not really answering.
MIN_COVERAGE = 0.05


class LocalModel(BaseMachine):
    """A model that answers a question with whichever of yes and no it finds more likely.

    Without a `prompt`, a battery uses DEFAULT_PROMPT and a conversation sends each message as it is.
    """

    def __init__(
        self, name: str, model: "PretrainedModel", *, prompt: str | None, batch_size: int, notify: Notify
    ) -> None:
        self._name = name
        self._model = model
        self._batch_size = batch_size
        self._notify = notify
        self._versions = {package: version(package) for package in REQUIRED_PACKAGES}
        self._battery_template = add_placeholder(DEFAULT_PROMPT if prompt is None else prompt)
        self._conversation_template = add_placeholder(prompt or "")

    @property
    def identity(self) -> object:
        return ["hf", self._name, self._model.revision, self._model.dtype, self._battery_template]

    def describe(self) -> dict[str, Any]:
        return self._describe_run(self._battery_template, method="likelihood", asked_singly=True)

    def describe_conversation(self) -> dict[str, Any]:
        return self._describe_run(self._conversation_template, method="greedy", asked_singly=False)

    def answer_questions(self, questions: Mapping[int, str]) -> AnswerStream:
        prompts = {key: fill_prompt(self._battery_template, text) for key, text in questions.items()}
        total_coverage = 0.0
        for question_id, likelihood in self._model.score_prompts(prompts, batch_size=self._batch_size):
            total_coverage += likelihood.coverage
            yield question_id, Prediction(likelihood.probability > 0.5, likelihood.probability)
        if total_coverage < MIN_COVERAGE * len(prompts):
            self._notify(
                f"This model gives yes and no only {total_coverage / len(prompts):.1%} of its probability, "
                "so it would rather say something else. Another --prompt may suit it better."
            )

    def reply(self, turns: Sequence[str]) -> str:
        messages = list(turns)
        messages[::2] = [fill_prompt(self._conversation_template, text) for text in turns[::2]]
        return self._model.generate_reply(messages)

    def _describe_run(self, template: str, *, method: str, asked_singly: bool) -> dict[str, Any]:
        return {
            **describe_model(self._name, template),
            "revision": self._model.revision,
            "settings": {
                "method": method,
                "chat_template": self._model.has_chat_template,
                "dtype": self._model.dtype,
                "device": self._model.device.type,
                **self._versions,
            },
            "asked_singly": asked_singly,
        }


def build(settings: MachineSettings, notify: Notify) -> LocalModel:
    """Build the machine for --hf. The model is loaded now, so that no battery is drawn if that fails."""
    if not all(find_spec(package) for package in REQUIRED_PACKAGES):
        raise Refusal(
            "--hf needs PyTorch and transformers, which come with the hf extra. In the project's folder, "
            "run `make hf`, or `pip install '.[hf]'` if you manage the environment yourself."
        )
    source, folder = settings["hf"], Path(settings["hf"]).expanduser()
    if folder.is_dir():
        if settings["revision"]:
            raise Refusal("--revision goes only with the name of a model on the hub, not with a folder.")
        if not (folder / "config.json").is_file():
            raise Refusal(f"The folder {source} holds no model: it has no config.json.")
        # A folder's path is private, so only its last part is published.
        source, name = str(folder), folder.resolve().name
    elif source.startswith(("/", ".", "~")):
        raise Refusal(f"There is no folder {source}.")
    else:
        name = source
    notify(f"Loading {name}.")
    model = _load_model(source, settings["revision"])
    return LocalModel(
        name, model, prompt=settings["prompt"], batch_size=settings["batch_size"], notify=notify
    )


def _load_model(source: str, revision: str | None) -> "PretrainedModel":
    from mindpixel.machines.pretrained import LOADING_ERRORS, PretrainedModel

    try:
        return PretrainedModel(source, revision=revision)
    except LOADING_ERRORS as error:
        cause = hide_secrets(" ".join(str(error).split()))[:300].rstrip(".")
        advice = "" if Path(source).is_dir() else " Check the name. A gated or private model needs HF_TOKEN."
        raise Refusal(f"{source} could not be loaded: {cause}.{advice}") from None
