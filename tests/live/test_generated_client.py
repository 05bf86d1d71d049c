"""The API through a client that openapi-python-client generates from the served document."""

import importlib
import subprocess
import sys
from pathlib import Path

import httpx


def generate(site, folder):
    (folder / "schema.json").write_bytes(httpx.get(f"{site.url}/api/v1/schema").content)
    # The default hooks only reformat the code.
    (folder / "config.json").write_text('{"post_hooks": []}')
    options = "--path schema.json --config config.json --output-path generated --meta none --fail-on-warning"
    command = [Path(sys.executable).with_name("openapi-python-client"), "generate", *options.split()]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_generated_client_takes_a_mist_and_reads_everything(embedded, tmp_path, monkeypatch):
    embedded.serve()
    embedded.shell("from tests.support import make; make.question('Is a zymurgist a brewer?')")
    generate(embedded, tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    models = importlib.import_module("generated.models")
    client = importlib.import_module("generated").Client(embedded.url, raise_on_unexpected_status=True)
    operations = {path.stem: path.parent.name for path in tmp_path.glob("generated/api/*/[!_]*.py")}
    called = set()

    def call(name, *ids, **options):
        operation = importlib.import_module(f"generated.api.{operations[name]}.{name}")
        response = operation.sync_detailed(*ids, client=client, **options)
        assert response.status_code < 300, response.content
        called.add(name)
        return response.parsed

    def answer(battery, *answers):
        items = [models.AnswersRequestAnswersItem(id=n, answer=one) for n, one in enumerate(answers, 1)]
        return call("answer_battery", battery.id, body=models.AnswersRequest(answers=items))

    with client:
        battery = call("draw_battery", body=models.BatteryRequest(size=4))
        result = answer(battery, "Yes.", False, None, "Who knows?")
        assert [item.answer for item in result.items] == ["yes", "no", None, None]
        assert call("get_result", result.id).to_dict() == result.to_dict()
        assert call("get_battery", battery.id).result.to_dict() == result.to_dict()
        retrial = answer(call("draw_retrial", battery.id), None, None, None, None)
        assert call("compare_results", result.id, retrial.id).only_first == result.correct

        (question,) = call("list_questions", q="zymurgist").results
        assert question.answer is None
        assert call("get_question", question.id).text == question.text
        assert call("list_releases").results[0].name == "starter-1"
        for name in ("get_leaderboard", "get_stats", "list_topics"):
            assert call(name).to_dict()

        interview = call("start_interview", body=models.InterviewRequest())
        for position in range(1, interview.size + 1):
            reply = models.AnswerRequest(position=position, answer="Yes, I do." if position > 1 else None)
            call("answer_interview", interview.id, body=reply)
        finished = call("get_interview", interview.id)
        assert finished.answers[0].answer is None
        assert finished.profile
        call("delete_interview", interview.id)
    assert called == set(operations)
