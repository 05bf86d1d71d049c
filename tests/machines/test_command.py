import shlex
import sys

import pytest

from mindpixel.machines.backends import build_machine

PRELUDE = """\
import os, sys, time
def answer(line):
    return "no" if int(line.split()[-2]) % 2 else "yes"
first_run = not os.path.exists(__file__ + ".ran")
open(__file__ + ".ran", "w").close()
"""
RIGHT = {str(n): "no" if n % 2 else "yes" for n in range(1, 7)}


@pytest.fixture
def program(tmp_path):
    def write(source):
        (tmp_path / "bot.py").write_text(PRELUDE + source, encoding="utf-8")
        return shlex.join([sys.executable, str(tmp_path / "bot.py")])

    return write


def ask(command_line, questions):
    machine = build_machine({"command": command_line, "timeout": 60}, notify=print)
    return dict(machine.answer_questions(questions))


@pytest.mark.parametrize(
    "source", ["for line in sys.stdin: print(line, end='', flush=True)", "sys.stdout.write(sys.stdin.read())"]
)
def test_a_thousand_long_questions_pass_whether_or_not_it_buffers(program, source):
    questions = {n: f"{n} {'水' * 200}?" for n in range(1, 1001)}
    assert ask(program(source), questions) == questions


def test_a_question_is_one_line_and_a_blank_line_skips(program):
    line = program(r"sys.stdout.write(f'{len(sys.stdin.read().splitlines())}\r\n\r\nno')")
    assert ask(line, {1: "a\nb", 2: "c\u2028d", 3: "e"}) == {1: "3", 2: None, 3: "no"}


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("next(sys.stdin)", "only 5 of 6 lines"),
        ("print('yes')", "more than 6 lines"),
        ("while True: print('yes')", "more than 6 lines"),
        ("while True: print('yes' * 999, end='')", "megabyte"),
        ("print('Loading'); print('no'); sys.exit(1)", "status 1 after 2 of 6"),
        ("print('no\\nError: out of memory'); os.kill(0, 9)", "signal 9"),
        ("print('no\\nn', end=''); sys.exit(1)", "status 1"),
        ("sys.stdout.buffer.write(b'\\xff\\n')", "not UTF-8"),
        ("print('no\\nyes\\n' * 3, end=''); sys.exit(2)", "must exit with status 0"),
    ],
)
def test_a_fault_grades_nothing_and_leaves_nothing_misaligned(mist, site, program, fault, message):
    line = program(f"if first_run:\n    {fault}\nfor line in sys.stdin: print(answer(line))")
    with pytest.raises(SystemExit, match=message):
        mist("--command", line)
    assert not site.graded
    result = mist("--command", line)
    assert (result["id"], result["answers"], result["run"]["model"]) == ("b1", RIGHT, "bot.py")


def test_a_program_that_hangs_is_stopped(mist, program):
    with pytest.raises(SystemExit, match="raise --timeout"):
        mist("--command", program("time.sleep(600)"), "--timeout", 0.1)


DIES = "for line in sys.stdin:\n    if first_run and '4' in line: sys.exit(1)\n    print(answer(line))\n"


def test_after_a_crash_only_the_rest_is_asked(mist, program):
    with pytest.raises(SystemExit):
        mist("--command", program(DIES))
    result = mist("--command", program(DIES))
    assert result["answers"] == RIGHT
    assert result["run"]["resumed_answers"] == 3


def test_an_edited_script_starts_again(mist, program):
    with pytest.raises(SystemExit):
        mist("--command", program(DIES))
    assert mist("--command", program(DIES + "pass"))["run"]["resumed_answers"] == 0
