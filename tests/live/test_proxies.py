"""The set-ups in docs/deploying.md, with real Caddy. CADDY names another Caddy than the distribution's."""

import os
import re
import subprocess
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from tests.support.services import ROOT, Process, Site, free_port, listening, program

CADDYFILE = ROOT / "deploy" / "Caddyfile"
# Linux answers on all of 127.0.0.0/8, so the visitor can have another address than the proxies.
VISITOR, PROXY = "127.0.0.7", "127.0.0.1"
SIGN_IN = """
from django.test import Client
from mindpixel.people.models import Person
client = Client()
client.force_login(Person.objects.create(username="admin", is_staff=True))
print(client.cookies["sessionid"].value)
"""


def caddy_command(action, config):
    caddy = os.environ.get("CADDY") or program("/usr/bin/caddy", "caddy")
    return [caddy, action, "--adapter", "caddyfile", "--config", config]


@contextmanager
def proxy(folder, upstream, *, trusted=""):
    """Run the shipped Caddyfile on loopback, with no certificate and no admin port, and yield its port."""
    port = free_port()
    text = "{\n\tadmin off\n}\n" + CADDYFILE.read_text()
    text = text.replace("mist.example.org {", f"http://:{port} {{\n\tbind 127.0.0.1")
    text = text.replace("127.0.0.1:8000", f"127.0.0.1:{upstream}")
    if trusted:
        text = re.sub(r"# trusted_proxies .*", f"trusted_proxies {trusted}", text)
    (config := folder / f"{port}.caddyfile").write_text(text)
    process = Process(caddy_command("run", config), folder / f"{port}.log", env={"HOME": str(folder)})
    try:
        process.wait_until(lambda: listening(port))
        yield port
    finally:
        process.kill()


def address_page(port, session, **headers):
    """Return the address that the site shows to the visitor, and whether it warns of the settings."""
    transport = httpx.HTTPTransport(local_address=VISITOR)
    with httpx.Client(transport=transport, cookies={"sessionid": session}, timeout=60) as client:
        page = client.get(f"http://127.0.0.1:{port}/admin/address/", headers=headers).text
    return re.search(r'id="address">(.*?)<', page)[1], "errornote" in page


def test_the_caddyfile_loads_as_shipped(tmp_path):
    done = subprocess.run(
        caddy_command("validate", CADDYFILE), env={"HOME": str(tmp_path)}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("proxies", [1, 2])
def test_the_visitor_is_found_behind_caddy_and_a_cdn(tmp_path, proxies):
    forged = {"X-Forwarded-For": "192.0.2.1, 192.0.2.2"}
    with Site(tmp_path, MINDPIXEL_PROXIES=str(proxies)) as site, ExitStack() as stack:
        server = site.serve("--no-starter")
        session = site.shell(SIGN_IN).strip()
        plain = stack.enter_context(proxy(tmp_path, site.port))
        trusting = stack.enter_context(proxy(tmp_path, site.port, trusted=f"{PROXY}/32"))
        cdn = stack.enter_context(proxy(tmp_path, trusting))
        if proxies == 1:
            assert address_page(plain, session, **forged) == (VISITOR, False)
            assert address_page(cdn, session) == (PROXY, True)
        else:
            assert address_page(cdn, session, **forged) == (VISITOR, False)
            assert "sharing one address" not in server.log.read_text()
            untrusted_cdn = stack.enter_context(proxy(tmp_path, plain))
            assert address_page(untrusted_cdn, session) == (PROXY, True)
            assert "sharing one address" in server.log.read_text()
            # This visitor goes around the CDN.
            assert address_page(trusting, session, **forged) == (VISITOR, True)
