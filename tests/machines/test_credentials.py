import pytest

from tests.machines.mocks import completion, failure

PROVIDER, SITE, PASSWORD = "sk-provider-secret", "site-key-secret", "url-password-secret"


@pytest.fixture(autouse=True)
def keys(home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", PROVIDER)
    monkeypatch.setenv("MINDPIXEL_KEY", SITE)


def test_each_key_goes_only_to_its_own_server(model, chat, site):
    model()
    assert {request.authorization for request in chat.requests} == {f"Bearer {PROVIDER}"}
    assert {request.authorization for request in site.requests} == {f"Bearer {SITE}"}


def test_secrets_that_the_provider_repeats_go_no_further(model, mist, chat, site, home):
    url = chat.url.replace("//", f"//me:{PASSWORD}@") + "/v1?key=query-secret"
    echo = f"{PROVIDER} {PASSWORD} query-secret"
    arguments = "--base-url", url, "--prompt", f"Use {PROVIDER}."
    chat.script = [completion(f"No. {echo}"), failure(400, f"Bad: {echo}")]
    with pytest.raises(SystemExit, match="Bad") as stopped:
        model(*arguments)
    saved = "".join(path.name + path.read_text() for path in (home / "runs").iterdir())
    assert "No. [hidden]" in saved
    model(*arguments)
    assert (
        "secret" not in f"{stopped.value} {saved} {mist.said} {[request.body for request in site.requests]}"
    )


def test_a_part_of_a_refused_key_is_not_shown(model, chat):
    chat.script = [failure(401, "Incorrect API key provided: sk-pro***cret")]
    with pytest.raises(SystemExit, match="OPENAI_API_KEY") as stopped:
        model()
    assert "sk-pro" not in str(stopped.value)


def test_a_key_that_cannot_be_a_header_is_not_shown(model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-first\nsecond")
    with pytest.raises(
        SystemExit, match=r"^OPENAI_API_KEY holds a character that no key has\. Copy the key again\.$"
    ):
        model()


def test_a_program_gets_no_site_key_and_publishes_no_arguments(mist, site):
    result = mist(
        "--command", 'TOKEN=line-secret sed "s/.*/no. $OPENAI_API_KEY ($MINDPIXEL_KEY)/" # arg-secret'
    )
    assert result["run"]["model"] == "sed"
    assert result["answers"]["1"] == "no. [hidden] ()"
    assert "secret" not in str(site.graded[0].body)
