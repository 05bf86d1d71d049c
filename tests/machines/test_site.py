import pytest

from tests.machines.mocks import HANG_UP, Response, problem


def test_only_the_given_fields_are_sent(mist, site):
    mist("--baseline", "yes", "--site", f"{site.url}/api/v1/", "--seed", 0, "--same-as", "r1")
    assert site.requests[0][:3] == ("/api/v1/batteries", None, {"seed": 0, "same_as": "r1"})


def test_a_restarting_site_is_waited_for(mist, site):
    site.script = [HANG_UP, Response(503), problem(503, "busy")]
    assert mist("--baseline", "yes")["id"] == "b1"


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (problem(409, "pool_too_small", "Ask for at most 4."), "^Ask for at most 4.$"),
        (problem(429, "quota_exceeded", "Five a day.")._replace(headers={"Retry-After": "9"}), "a day.* 9 s"),
        (problem(401, "invalid_key"), "MINDPIXEL_KEY"),
        (Response(200, "<html>"), "Check --site"),
        (Response(301, "", {"Location": "/elsewhere"}), "redirect"),
    ],
)
def test_a_refusal_is_shown_at_once(mist, site, waits, response, message):
    site.script = [response]
    with pytest.raises(SystemExit, match=message):
        mist("--baseline", "yes")
    assert len(site.requests) == 1
    assert not waits


def test_an_open_sealed_battery_is_taken_up(mist, site):
    site.script = [problem(409, "battery_open", battery=site.draw(50)["id"])]
    result = mist("--baseline", "no", "--pool", "sealed")
    assert (result["id"], result["size"]) == ("b1", 50)
    assert "open sealed battery" in mist.said
