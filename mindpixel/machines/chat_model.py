"""A language model behind a chat endpoint, as a machine."""

import queue
import threading
from collections.abc import Mapping, Sequence
from typing import Any

from mindpixel.core import environment
from mindpixel.core.errors import Refusal
from mindpixel.machines.base import Answer, AnswerStream, BaseMachine, MachineSettings, Notify
from mindpixel.machines.chat_endpoint import Busy, ChatEndpoint, Completion, KeyRefused, WrongEndpoint
from mindpixel.machines.credentials import PROVIDER_KEY_VARIABLE
from mindpixel.machines.prompts import DEFAULT_PROMPT, add_placeholder, describe_model, fill_prompt
from mindpixel.machines.replies import find_answer_before_cut, shorten_reply
from mindpixel.machines.transport import TimedOut

# The reasons for a cut-off reply that are the server's fault. Such a reply is never skipped.
SERVER_FAULTS = ("abort", "error")
ADVICE: dict[type[Refusal], str] = {
    KeyRefused: f"Set {PROVIDER_KEY_VARIABLE} to a key that it accepts.",
    WrongEndpoint: "Check --base-url and --model.",
    Busy: "Try again later, or lower --concurrency.",
    TimedOut: "Raise --timeout, or lower --concurrency.",
}


class ChatModel(BaseMachine):
    """A model that gets each question of a battery separately, and an interview as one conversation.

    Without a `prompt`, a battery uses DEFAULT_PROMPT and a conversation sends each message as it is.
    """

    def __init__(
        self, endpoint: ChatEndpoint, *, prompt: str | None, concurrency: int, skip_unfinished: bool
    ) -> None:
        self._endpoint = endpoint
        self._concurrency = concurrency
        self._skip_unfinished = skip_unfinished
        self._battery_prompt = DEFAULT_PROMPT if prompt is None else prompt
        self._battery_template = add_placeholder(self._battery_prompt)
        self._conversation_template = add_placeholder(prompt or "")

    @property
    def identity(self) -> object:
        # The token cap is left out, so that raising it keeps the answers that fitted.
        return ["model", self._endpoint.identity, self._battery_prompt]

    def describe(self) -> dict[str, Any]:
        return self._describe_run(self._battery_template, asked_singly=True)

    def describe_conversation(self) -> dict[str, Any]:
        return self._describe_run(self._conversation_template, asked_singly=False)

    def answer_questions(self, questions: Mapping[int, str]) -> AnswerStream:
        """Ask several questions at once, and yield the answers as they arrive.

        After a failure nothing new is asked, but the replies that are on their way are still yielded.
        """
        unasked = iter(questions.items())
        unasked_lock = threading.Lock()
        stop = threading.Event()
        # Each thread puts None here when it ends.
        answers: queue.SimpleQueue[tuple[int, Answer] | None] = queue.SimpleQueue()
        failures: list[Exception] = []

        def ask_until_done() -> None:
            try:
                while not stop.is_set():
                    with unasked_lock:
                        item = next(unasked, None)
                    if item is None:
                        break
                    question_id, question = item
                    answers.put((question_id, self._ask_question(question, stop)))
            except Exception as failure:
                failures.append(failure)
                stop.set()
            answers.put(None)

        try:
            # This is not a thread pool, because its exit would make Ctrl+C wait for the slowest reply.
            for _ in range(self._concurrency):
                threading.Thread(target=ask_until_done, daemon=True).start()
            for _ in range(self._concurrency):
                yield from iter(answers.get, None)
        finally:
            stop.set()
        if failures:
            raise failures[0]

    def reply(self, turns: Sequence[str]) -> str:
        messages = []
        for index, text in enumerate(turns):
            if index % 2 == 0:
                messages.append(_build_user_message(self._conversation_template, text))
            else:
                messages.append({"role": "assistant", "content": text or "(skipped)"})
        completion = self._complete(messages)
        if completion.text and not completion.cut_off_reason:
            return completion.text
        self._check_may_skip(completion)
        return ""

    def close(self) -> None:
        self._endpoint.close()

    def _ask_question(self, question: str, stop: threading.Event) -> Answer:
        completion = self._complete([_build_user_message(self._battery_template, question)], stop)
        text = find_answer_before_cut(completion.text) if completion.cut_off_reason else completion.text
        if text:
            return shorten_reply(text)
        self._check_may_skip(completion)
        return None

    def _complete(self, messages: list[dict[str, str]], stop: threading.Event | None = None) -> Completion:
        try:
            return self._endpoint.complete(messages, stop=stop)
        except tuple(ADVICE) as error:
            raise Refusal(f"{error.detail} {ADVICE[type(error)]}") from None

    def _check_may_skip(self, unfinished: Completion) -> None:
        """Raise a Refusal, with advice, unless this empty or cut-off reply may count as unanswered."""
        if unfinished.cut_off_reason in SERVER_FAULTS:
            raise Refusal("The server broke off a reply before it had answered. Try again.")
        if self._skip_unfinished:
            return
        skip_advice = "add --skip-unfinished to leave such questions unanswered."
        if unfinished.cut_off_reason == "content_filter":
            raise Refusal(f"The provider's filter withheld a reply. Try again, or {skip_advice}")
        cap = self._endpoint.max_tokens
        if unfinished.cut_off_reason:
            problem = f"A reply was cut off at {cap} tokens before it had answered"
        else:
            problem = "A reply was empty"
        higher_cap = max(cap * 4, 256)
        raise Refusal(f"{problem}. Raise the token cap, as with --max-tokens {higher_cap}, or {skip_advice}")

    def _describe_run(self, template: str, *, asked_singly: bool) -> dict[str, Any]:
        """Describe the model and its settings. The address is left out, because it may be private."""
        return {
            **describe_model(self._endpoint.model, template, self._endpoint.client.hide_secrets),
            "settings": {
                # The temperature stays None if the model refused it.
                "temperature": None,
                **self._endpoint.parameters,
                "concurrency": self._concurrency,
                "skip_unfinished": self._skip_unfinished,
            },
            "asked_singly": asked_singly,
        }


def build(settings: MachineSettings, notify: Notify) -> ChatModel:
    """Build the machine for --model."""
    endpoint = ChatEndpoint(
        settings["base_url"],
        model=settings["model"],
        key=environment.read_key(PROVIDER_KEY_VARIABLE),
        # 0.0 becomes 0, so that `--temperature 0` has the same identity as the default.
        temperature=settings["temperature"] or 0,
        max_tokens=settings["max_tokens"],
        timeout=settings["timeout"],
        notify=notify,
    )
    return ChatModel(
        endpoint,
        prompt=settings["prompt"],
        concurrency=settings["concurrency"],
        skip_unfinished=settings["skip_unfinished"],
    )


def _build_user_message(template: str, question: str) -> dict[str, str]:
    return {"role": "user", "content": fill_prompt(template, question)}
