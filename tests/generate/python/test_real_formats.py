"""Descriptions of formats whose bytes the standard library makes."""

import io
import ssl
import wave

import pytest

import wirebook
from tests.laws import check_framing
from tests.support import DATA
from wirebook.display import shown
from wirebook.layout.types import Int


def test_a_client_hello_of_openssl():
    tls, context = wirebook.load(DATA / "descriptions" / "tls.xml"), ssl.create_default_context()
    context.set_alpn_protocols(["h2", "http/1.1"])
    sent = ssl.MemoryBIO()
    with pytest.raises(ssl.SSLWantReadError):
        context.wrap_bio(ssl.MemoryBIO(), sent, server_hostname="a.example").do_handshake()
    frame = sent.read()
    hello = tls.client.decode(frame)
    assert tls.extension.ServerNames([tls.ServerName("a.example")]) in hello.extensions
    assert tls.extension.Protocols(["h2", "http/1.1"]) in hello.extensions
    assert tls.encode(hello) == frame
    check_framing(tls.CODEC, "client", frame)


def test_a_wav_file():
    wav, file, samples = wirebook.load(DATA / "descriptions" / "wav.xml"), io.BytesIO(), [-(2**23), 5]
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 3, 8000, 0, "NONE", ""))
        writer.writeframes(b"".join(sample.to_bytes(3, "little", signed=True) for sample in samples))
    sound = wav.client.File([wav.chunk.Format(1, 1, 8000, 24000, 3, 24), wav.chunk.Data(samples)])
    assert wav.client.decode(file.getvalue()) == sound
    assert wav.encode(sound) == file.getvalue()


def test_an_id_of_four_characters_is_shown_as_them():
    assert shown(0x52494646, Int(32, display="char")) == "'RIFF'"
