"""`serve` with no proxy before it, and clients that stop sending or stop reading."""

import socket
from contextlib import ExitStack
from http.client import HTTPResponse

import httpx
import pytest

from tests.support.services import ROOT, Site

DOWNLOAD = b"x" * (8 << 20)
POST = b"POST /api/v1/batteries HTTP/1.1\r\nHost: localhost\r\n"
# What the client sends before it stalls, what it sends afterwards, and the status that it then gets.
UPLOADS = [
    (POST + b'Content-Length: 11\r\n\r\n{"size"', b": 2}", 201),
    (POST + b'Transfer-Encoding: chunked\r\n\r\nb\r\n{"size"', b": 2}\r\n0\r\n\r\n", 201),
    (POST + b"Content-Length: 3000000\r\n\r\n ", b" " * 2_999_999, 413),
    (POST + b"Transfer-Encoding: chunked\r\n\r\n300000\r\n" + b" " * 0x300000, b"\r\n0\r\n\r\n", 413),
]


@pytest.fixture(scope="module")
def server(tmp_path_factory, postgres):
    variables = {"DJANGO_SETTINGS_MODULE": "tests.support.large_responses.settings", "PYTHONPATH": str(ROOT)}
    with Site(tmp_path_factory.mktemp("slow"), DATABASE_URL=postgres.new_database(), **variables) as site:
        site.serve("--workers", "1")
        (site.folder / "home" / "large").write_bytes(DOWNLOAD)
        yield site


def send(site, request):
    connection = socket.create_connection(("127.0.0.1", site.port), timeout=60)
    connection.sendall(request)
    return connection


def read_headers(connection):
    response = HTTPResponse(connection)
    response.begin()
    return response


def assert_still_serving(site):
    assert len(site.api("batteries", {"size": 2})["items"]) == 2
    connections = site.query("SELECT pid FROM pg_stat_activity WHERE datname = current_database()")
    # Django's four threads, the embedded worker's and this query have one each. Twenty clients wait.
    assert len(connections) < 15


def test_a_hundred_stalled_uploads_delay_nobody_and_can_still_finish(server):
    with ExitStack() as stack:
        stalled = [
            (stack.enter_context(send(server, start)), rest, status) for start, rest, status in UPLOADS * 25
        ]
        assert_still_serving(server)
        for connection, rest, status in stalled:
            connection.sendall(rest)
            with read_headers(connection) as response:
                assert response.status == status


@pytest.mark.parametrize("kind", ["streamed", "file", "page"])
def test_stalled_downloads_delay_nobody_and_can_still_finish(server, kind):
    request = f"GET /download/{kind} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    with ExitStack() as stack:
        connections = [stack.enter_context(send(server, request)) for _ in range(20)]
        responses = [stack.enter_context(read_headers(connection)) for connection in connections]
        assert_still_serving(server)
        assert all(response.read() == DOWNLOAD for response in responses)


def test_a_form_is_saved_only_when_all_of_it_has_arrived(server):
    token = "a" * 32
    form = f"csrfmiddlewaretoken={token}&answer=yes&text=Is+a+cut+upload+saved%3F".encode()
    headers = {"Cookie": f"csrftoken={token}", "Content-Type": "application/x-www-form-urlencoded"}
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    start = f"POST /contribute/ HTTP/1.1\r\nHost: localhost\r\n{lines}Content-Length: 500\r\n\r\n"
    with send(server, start.encode() + form) as connection:
        connection.shutdown(socket.SHUT_WR)
        with read_headers(connection) as response:
            assert response.status == 400
    saved = "SELECT count(*) FROM corpus_question WHERE text = 'Is a cut upload saved?'"
    assert server.query(saved) == [(0,)]
    httpx.post(f"{server.url}/contribute/", content=iter([form[:10], form[10:]]), headers=headers)
    assert server.query(saved) == [(1,)]
