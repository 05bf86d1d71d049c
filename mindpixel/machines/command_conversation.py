"""A conversation with a program, in which each prompt waits for the answer to the one before it."""

from mindpixel.core.errors import Refusal
from mindpixel.machines.base import Notify
from mindpixel.machines.processes import ONE_LINE_RULE, Process, decode_line

# This is more than an interview has prompts, and it limits the memory that a runaway program can use up.
MAX_LINES = 100


class CommandConversation:
    """Keeps one process for the whole conversation, so that the program can remember.

    A program that holds its output until its input ends would wait for ever. So if it is silent for
    `patience` seconds at the start, its input is closed, and from then on it is restarted for each prompt.
    A program that exits after an answer is restarted in the same way.
    """

    def __init__(self, command_line: str, *, timeout: float, patience: float, notify: Notify) -> None:
        self._command_line = command_line
        self._timeout = timeout
        self._patience = patience
        self._notify = notify
        self._process: Process | None = None
        self._restarts_for_each_prompt = False

    def ask(self, prompt: str) -> str:
        """Send the prompt to the program, and return the line that it writes."""
        line = b""
        if self._process:
            line = self._ask_running_process(self._process, prompt)
            if not line:
                self._switch_to_restarting("The program ends after an answer")
                self.stop_process()
        if not line:
            line = self._ask_new_process(prompt)
        if not line:
            raise Refusal(f"The program ended without answering. {ONE_LINE_RULE}")
        if self._restarts_for_each_prompt:
            self.stop_process()
        return decode_line(line)

    def stop_process(self) -> None:
        if self._process:
            self._process.kill()
            self._process = None

    def _ask_running_process(self, process: Process, prompt: str) -> bytes:
        """Return the answer, which is empty if the program has ended."""
        early_line = process.read_line(timeout=0)
        if early_line:
            raise Refusal(f"The program wrote more than one line for a prompt. {ONE_LINE_RULE}")
        if early_line == b"":
            return early_line
        process.write(prompt + "\n")
        return self._wait_for_answer(process)

    def _ask_new_process(self, prompt: str) -> bytes:
        """Start the program and return its answer, which is empty if it ended without one."""
        process = self._process = Process(self._command_line, max_lines=MAX_LINES)
        process.write(prompt + "\n")
        if not self._restarts_for_each_prompt:
            line = process.read_line(self._patience)
            if line is not None:
                return line
            self._switch_to_restarting(
                "The program is silent while its input is open (if it is only slow, raise --patience)"
            )
        process.close_input()
        return self._wait_for_answer(process)

    def _wait_for_answer(self, process: Process) -> bytes:
        line = process.read_line(self._timeout)
        if line is None:
            raise Refusal(f"The program was silent for {self._timeout:g} s. If it is slow, raise --timeout.")
        return line

    def _switch_to_restarting(self, cause: str) -> None:
        self._notify(f"{cause}, so it is started afresh for each prompt and remembers nothing.")
        self._restarts_for_each_prompt = True
