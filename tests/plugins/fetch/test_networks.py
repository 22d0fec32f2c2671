"""The client behind an institution's certificate or proxy, each imitated on loopback."""

import os
import select
import socket
import socketserver
import sys
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import pytest
import trustme

from genomix_desktop.api import UserError
from genomix_fetch import web
from genomix_fetch.services import uniprot
from tests.plugins.fetch.fetching import fetched
from tests.plugins.fetch.server import running, serving

with_own_store = pytest.mark.skipif(
    sys.platform != "linux", reason="only Linux lets one process replace the system's store"
)


@pytest.fixture
def institution(tmp_path, monkeypatch):
    """An authority in the system's store."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "store.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "store.pem"))
    return authority


@pytest.fixture
def secure(institution, monkeypatch):
    """UniProt on loopback. It is not set as the mock server, whose requests use no proxy."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    with serving(institution.issue_cert("127.0.0.1")) as server:
        host = f"127.0.0.1:{server.server_port}/rest.uniprot.org"
        monkeypatch.setattr(uniprot, "UNIPROT", replace(uniprot.UNIPROT, host=host))
        monkeypatch.delenv(web.MOCK_VARIABLE)
        yield server


class Socks(socketserver.BaseRequestHandler):
    """SOCKS5 with no password, as in RFC 1928. It connects to loopback alone."""

    def handle(self):
        client = self.request
        client.recv(257)
        client.sendall(b"\5\0")
        port = int.from_bytes(client.recv(262)[-2:])
        self.server.ports.append(port)
        with socket.create_connection(("127.0.0.1", port)) as target, suppress(OSError):
            client.sendall(b"\5\0\0\1" + bytes(6))
            while True:
                ready = select.select([client, target], [], [])[0][0]
                if not (data := ready.recv(65536)):
                    return
                (target if ready is client else client).sendall(data)


def answering(reply):
    class Fixed(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(65536)
            self.request.sendall(reply)

    return running(socketserver.TCPServer(("127.0.0.1", 0), Fixed))


@with_own_store
def test_a_certificate_in_the_systems_store_is_trusted(institution, monkeypatch):
    with serving(institution.issue_cert("127.0.0.1")) as server:
        monkeypatch.setenv(web.MOCK_VARIABLE, server.address)
        assert list(fetched("TP53").data.ids) == ["TP53"]


@with_own_store
@pytest.mark.parametrize(
    "issue, reason",
    [
        (lambda ours: trustme.CA().issue_cert("127.0.0.1"), "issuer"),
        (lambda ours: ours.issue_cert("other.invalid"), "mismatch"),
        (lambda ours: ours.issue_cert("127.0.0.1", not_after=datetime(2020, 1, 1)), "expired"),
    ],
)
def test_a_bad_certificate_is_named_at_once(issue, reason, institution, clock, monkeypatch):
    with serving(issue(institution)) as server:
        monkeypatch.setenv(web.MOCK_VARIABLE, server.address)
        with pytest.raises(UserError, match=f"not trust the certificate.*UniProt.*{reason}"):
            fetched("TP53")
        assert server.requests == [] and clock.now == 0


def test_an_answer_without_encryption_is_named(monkeypatch):
    with answering(b"HTTP/1.1 403 Forbidden\r\n\r\n") as firewall:
        monkeypatch.setenv(web.MOCK_VARIABLE, f"https://127.0.0.1:{firewall.server_address[1]}")
        with pytest.raises(UserError, match=r"could not be reached securely.*firewall"):
            fetched("TP53")


@with_own_store
@pytest.mark.parametrize("variable, scheme", [("ALL_PROXY", "socks5"), ("HTTPS_PROXY", "socks5h")])
def test_a_download_passes_through_a_socks_proxy(variable, scheme, secure, monkeypatch):
    with running(socketserver.TCPServer(("127.0.0.1", 0), Socks)) as proxy:
        proxy.ports = []
        monkeypatch.setenv(variable, f"{scheme}://127.0.0.1:{proxy.server_address[1]}")
        assert list(fetched("TP53").data.ids) == ["TP53"]
        assert proxy.ports == [secure.server_port]


@pytest.mark.parametrize(
    "scheme, reply, message",
    [
        ("http", b"HTTP/1.1 407 Proxy Authentication Required\r\n\r\n", "did not pass on.*407"),
        ("socks5", b"\5\xff", "did not pass on"),
        ("socks5", b"HTTP/1.1 400 Bad Request\r\n\r\n", "does not answer as a SOCKS5 proxy"),
    ],
)
def test_a_proxy_that_refuses_is_named(scheme, reply, message, secure, monkeypatch):
    with answering(reply) as proxy:
        address = f"127.0.0.1:{proxy.server_address[1]}"
        monkeypatch.setenv("HTTPS_PROXY", f"{scheme}://ada:made-up@{address}")
        with pytest.raises(UserError, match=f"The proxy {address} {message}") as raised:
            fetched("TP53")
    assert "made-up" not in str(raised.value)


@pytest.mark.parametrize(
    "scheme, message",
    [
        ("http", "could not be reached through the proxy 127.0.0.1"),
        ("socks5", "could not be reached through the proxy 127.0.0.1"),
        ("socks4", "proxy setting cannot be used.*socks5://"),
    ],
)
def test_a_proxy_that_cannot_be_used_is_named(scheme, message, secure, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(UserError, match=message):
            fetched("TP53")
