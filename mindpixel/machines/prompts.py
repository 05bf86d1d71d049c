"""The prompt that puts a question to a language model, and how a run shows it in public."""

import hashlib
import json
from collections.abc import Callable

from mindpixel.machines.credentials import hide_secrets

PLACEHOLDER = "{question}"
DEFAULT_PROMPT = f"Answer with one word, yes or no. For a statement, yes means true.\n\n{PLACEHOLDER}"
# These are sizes as JSON. Together they leave room in the 4 KB of a result's `run`.
MAX_PUBLIC_PROMPT_BYTES = 3000
MAX_PUBLIC_NAME_BYTES = 100


def add_placeholder(prompt: str) -> str:
    """Return the prompt with a place for the question, which goes at the end if it has none."""
    return prompt if PLACEHOLDER in prompt else f"{prompt}\n\n{PLACEHOLDER}".lstrip()


def fill_prompt(template: str, question: str) -> str:
    return template.replace(PLACEHOLDER, question)


def describe_model(name: str, template: str, hide: Callable[[str], str] = hide_secrets) -> dict[str, str]:
    """Return a model's name and prompt for the public description of a run. `hide` takes secrets out.

    A prompt that had to be changed or cut comes with the checksum of the whole one.
    """
    description = {
        "model": make_name_public(name, hide),
        "prompt": _cut_to_fit(hide(template), MAX_PUBLIC_PROMPT_BYTES),
    }
    if description["prompt"] != template:
        description["prompt_sha256"] = hashlib.sha256(template.encode(errors="replace")).hexdigest()
    return description


def make_name_public(name: str, hide: Callable[[str], str] = hide_secrets) -> str:
    """Return a model's name without any secret or folder, and short enough for the description of a run."""
    # llama.cpp and vLLM may name a model by its path on the user's disk.
    if name.startswith(("/", ".", "~")):
        name = name.rstrip("/").rpartition("/")[2]
    return _cut_to_fit(hide(name), MAX_PUBLIC_NAME_BYTES)


def _cut_to_fit(text: str, max_bytes: int) -> str:
    """Return the text, cut until its JSON fits in `max_bytes`."""
    text = text.encode(errors="replace").decode()[:max_bytes]
    while len(json.dumps(text, ensure_ascii=False).encode()) > max_bytes:
        text = text[: len(text) * 9 // 10]
    return text
