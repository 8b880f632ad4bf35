"""A whole game through nginx, set up as the manual says."""

import re
import socket
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browsers import eventually
from tests.games.kgs.web.visitor import alternate, start_game
from tests.support import ROOT, program

TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def proxy(kgsd, tmp_path):
    """The page's address, under the path /go/."""
    nginx, key, certificate = program("nginx"), tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    subprocess.run(
        [program("openssl"), *request, "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    kgsd.restart("--web-origin", f"https://localhost:{port}", "--trusted-proxy", "127.0.0.1")

    site = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "go-browser.md").read_text("utf-8"), re.DOTALL)[
        1
    ]
    for documented, here in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/go.example.org.pem": certificate,
        "/etc/ssl/go.example.org.key": key,
        "location /": "location /go/",
        ":8080": f":{kgsd.web_port}",
    }.items():
        assert documented in site
        site = site.replace(documented, str(here))
    paths = "".join(f"{kind}_temp_path {tmp_path / kind};" for kind in TEMPORARY)
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path / 'pid'};"
        f"events {{}} http {{ access_log off; {paths} {site} }}"
    )
    with subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as process:
        try:
            eventually(lambda: is_listening(port), True)
            yield f"https://localhost:{port}/go/"
        finally:
            process.terminate()


def test_a_whole_game_and_a_large_file_pass_through_a_tls_proxy(proxy, guest):
    white, black = (guest(name, proxy, ignore_https_errors=True) for name in ("ann", "bob"))
    assert black.page.evaluate("wire.socket.url") == f"{proxy.replace('https', 'wss')}ws"
    start_game(white, black, Size=3, Komi=0.5, Private=True)
    alternate(black, white, "B2 A1 B1 pass A2 pass pass")
    for player in (black, white):
        player.press("Accept score")
    expect(white.headline).to_have_text("Black wins by 6.5 points")  # six points and a prisoner
    with black.page.expect_download() as download:
        black.press("Download SGF")
    assert b"RE[B+6.5]" in download.value.path().read_bytes()

    black.follow("Lobby")
    black.open_file(b"(;SZ[9]LZ[%s]C[%s];B[ee])" % (b"analysis " * 200_000, b"several frames " * 5000))
    black.press("Last move (End)")
    black.sees(black="E5")
