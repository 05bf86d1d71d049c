import pytest
import time_machine
from django.test import RequestFactory

from mindpixel.people.rules import addresses
from tests.support import make


def forwarded(chain, **headers):
    return RequestFactory().get("/", headers={"X-Forwarded-For": chain, **headers})


@pytest.mark.parametrize(
    ("proxies", "chain", "address"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "198.51.100.9, 192.0.2.1", "192.0.2.1"),
        (2, "forged, 192.0.2.1,203.0.113.5", "192.0.2.1"),
        (2, "192.0.2.1", "192.0.2.1"),
        (1, "192.0.2.1:50123", "192.0.2.1"),
        (1, "[2001:db8::1]:443", "2001:db8::1"),
        (1, "[2001:DB8::1]", "2001:db8::1"),
        (1, "2001:db8::1:443", "2001:db8::1:443"),
        (1, "2001:db8::1:50123", "2001:db8::1"),
        (1, "192.0.2.1, unknown", "127.0.0.1"),
        (1, "192.0.2.1,", "127.0.0.1"),
        (1, "", "127.0.0.1"),
    ],
)
def test_the_visitors_address(settings, proxies, chain, address):
    settings.PROXIES = proxies
    assert addresses.client_address(forwarded(chain)) == address


@pytest.mark.parametrize(("chain", "cause"), [("192.0.2.1", "For is 1"), ("unknown, 192.0.2.1", "not an IP")])
def test_a_mismatch_is_logged_once_an_hour(settings, caplog, chain, cause):
    settings.PROXIES = 2
    for moment in ("2001-01-01 10:05", "2001-01-01 10:50", "2001-01-01 11:05"):
        with time_machine.travel(f"{moment}+00:00"):
            addresses.client_address(forwarded(chain))
            addresses.client_address(forwarded("forged, 192.0.2.1, 203.0.113.5"))
    assert [cause in message for message in caplog.messages] == [True, True]


@pytest.mark.parametrize(
    ("proxies", "headers", "address", "advice"),
    [
        (0, {}, "127.0.0.1", None),
        (1, {"X-Forwarded-For": "192.0.2.1:5", "CF-Connecting-IP": "192.0.2.1"}, "192.0.2.1", None),
        (0, {"X-Forwarded-For": "192.0.2.1"}, "127.0.0.1", "set MINDPIXEL_PROXIES=1"),
        (1, {"X-Forwarded-For": "192.0.2.1, 203.0.113.5"}, "203.0.113.5", "set MINDPIXEL_PROXIES=2"),
        (2, {"X-Forwarded-For": "203.0.113.5"}, "203.0.113.5", "Caddy drops"),
        (1, {"X-Forwarded-For": "203.0.113.5", "CF-Connecting-IP": "192.0.2.1"}, "203.0.113.5", "A CDN says"),
    ],
)
def test_staff_see_their_address_with_advice(db, client, settings, proxies, headers, address, advice):
    settings.PROXIES = proxies
    client.force_login(make.account("admin", operator=True))
    assert 'href="/admin/address/"' in client.get("/admin/").text
    page = client.get("/admin/address/", headers=headers).text
    assert f'id="address">{address}<' in page
    assert advice in page if advice else "errornote" not in page
