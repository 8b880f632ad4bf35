"""Runs a dissector in real tshark, and sets what it shows against the Python codec."""

import contextlib
import dataclasses
import ipaddress
import itertools
import json
import os
import random
import re
import subprocess
import uuid

import pytest

import wirebook
from tests.support import program, protocol
from wirebook.compiler.compiled import compile_bytes
from wirebook.compiler.tracing import Tracer
from wirebook.display import with_kept_bytes
from wirebook.generate.python.names import PythonNames
from wirebook.generate.wireshark.dissector import dissector
from wirebook.generate.wireshark.filters import word
from wirebook.layout.facts import nested_types
from wirebook.layout.types import Choice, Float, Int, Nothing, Padding, Struct
from wirebook.planning.protocol import plan_of
from wirebook.tools.capture.flows import PLAIN_INTERFACE, Endpoint, Flow
from wirebook.tools.capture.writing import CaptureWriter
from wirebook.tools.sampler.choices import SeededChoices
from wirebook.tools.sampler.sampler import NoSample, Sampler

CLIENT, SERVER = bytes([10, 0, 0, 1]), bytes([10, 0, 0, 2])
# For root, Wireshark 4.0 warns and 4.4 loads no script.
_UNPRIVILEGED = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
_numbers = itertools.count(1)


def described(declarations, attributes='transport="udp" port="9999"'):
    return compile_bytes(protocol(declarations, attributes).encode(), "test.xml")


def samples(compiled, count):
    """The origin and the frame of some messages of each kind."""
    sampler, found = Sampler(compiled.layout, compiled.codec), []
    for message in sampler.select((), None):
        with contextlib.suppress(NoSample):
            for seed in range(count):
                found.append(
                    (message.origin, sampler.make(message, SeededChoices(f"{message.key}{seed}"), 20).frame)
                )
    return found


def mutated(frames):
    rng = random.Random(1)
    for origin, frame in frames:
        at, byte = (
            rng.randrange(len(frame) or 1),
            bytes([rng.choice([0, 1, 0x80, 0xD8, 0xFF, rng.randrange(256)])]),
        )
        before, after = frame[:at], frame[at + 1 :]
        yield origin, rng.choice([*[before + byte + after] * 4, before + after, before, frame + byte])


def flow(transport, port, client_port=None):
    number = next(_numbers)
    client = Endpoint(CLIENT, client_port or 50000 + number % 10000)
    return Flow(number, transport, client, Endpoint(SERVER, port))


class Tshark:
    """A folder with dissectors and one capture. The user's own Wireshark settings play no part."""

    def __init__(self, folder):
        self.folder, self.capture, self._scripts = folder, folder / "capture.pcapng", []

    def load(self, compiled, **changes):
        """`changes` are to the layout: its name, port or transports."""
        layout = dataclasses.replace(compiled.layout, **changes)
        self._scripts.append(path := self.folder / f"{len(self._scripts)}.lua")
        path.write_text(dissector(plan_of(layout, traced=True)), encoding="utf-8")
        return self

    def record(self, packets, interface=PLAIN_INTERFACE):
        """`packets` are a flow, an origin and bytes each."""
        with self.capture.open("wb") as file:
            writer = CaptureWriter(file, interface)
            for time, packet in enumerate(packets):
                writer.write(time * 10**6, *packet)
        return self

    def run(self, *arguments):
        scripts = [f"-Xlua_script:{path}" for path in self._scripts]
        home = dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "WIRESHARK_CONFIG_DIR"], str(self.folder))
        for path in (self.folder, *self.folder.iterdir()):
            path.chmod(0o755)
        result = subprocess.run(
            [program("tshark"), "-n", *scripts, "-r", self.capture, *arguments],
            env=os.environ | home | {"LC_ALL": "C.UTF-8"},
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            **_UNPRIVILEGED,
        )
        assert (result.returncode, result.stderr) == (0, ""), result.stderr
        assert not (found := re.search(r"(Lua Error|Dissector bug).*", result.stdout)), found[0]
        return result.stdout

    def column(self, field, *arguments):
        """The field's values in the packets that have it."""
        return [line for line in self.run("-Tfields", "-e", field, *arguments).splitlines() if line]

    def info(self, name, *arguments):
        return self.column("_ws.col.Info", "-Y", name, *arguments)

    def frames(self, names, *arguments):
        """For each frame of these protocols, its fields and their values in the order of the tree."""
        secrets = [f"-o{name}.show_secrets:TRUE" for name in names]
        packets = json.loads(self.run("-Tjson", *secrets, *arguments), object_pairs_hook=tuple)
        layers = [layer for packet in packets for layer in dict(dict(packet)["_source"])["layers"]]
        return [list(_fields(tree, name)) for name, tree in layers if name in names]


def _fields(tree, name):
    for key, value in tree:
        is_tree = isinstance(value, tuple)
        if key.startswith(f"{name}.") and not (is_tree and key.endswith("_tree")):
            yield key.removeprefix(f"{name}."), "" if is_tree else value
        if is_tree:
            yield from _fields(value, name)


class Oracle:
    """What the Python codec reads."""

    def __init__(self, compiled):
        self._codec, self._tracer = compiled.codec, Tracer(compiled.layout)
        self._case_names = {name: item.name for item, name in PythonNames(compiled.plan).classes.items()}

    def check(self, shown, origin, frame, phase=None):
        """Gives whether the frame decodes."""
        where = f"{origin} {frame.hex()}: {shown}"
        assert ("origin", origin) in shown, where
        try:
            message = self._codec.decode(origin, frame, phase)
        except wirebook.DecodeError as error:
            assert "error" in dict(shown), f"{error}; {where}"
            return False
        assert "error" not in dict(shown), where
        assert dict(shown)["message"] == self._codec.to_json(message)["message"], where
        spans = self._tracer.trace(origin, frame, phase)[-1].spans
        if isinstance(message, wirebook.Unknown) and not spans:  # its frame's end is beyond telling
            return True
        wanted = [leaf for span in spans for leaf in self._leaves(span, span.member)]
        members = [pair for pair in shown if "." in pair[0]]
        assert len(members) == len(wanted), f"{wanted}; {where}"
        for (field, text), (name, value, type) in zip(members, wanted, strict=True):
            assert word(name) in field, where
            value = with_kept_bytes(value) if isinstance(value, str) else value
            assert _parsed(text, value, type) == value, f"{field}; {where}"
        return True

    def _leaves(self, span, member):
        """The name, value and type of each field that the span should give."""
        if span.name.startswith("(") or member.role == Padding() or isinstance(member.type, Nothing):
            return
        *_, type = nested_types(member.type)
        if span.value is None or (isinstance(type, Struct) and not isinstance(span.value, list)):
            yield "null" if span.value is None else member.name, "", None
        elif isinstance(span.value, list):
            yield "count", len(span.value), None
            if not any(child.name.startswith("[") for child in span.children):
                yield from ((member.name, item, type) for item in span.value)
        elif isinstance(type, Choice):
            yield member.name, self._case_names[span.value.__class__.__name__], None
        else:
            yield member.name, span.value, type
            for name, bit in type.names.values.items() if _is_set(type) else ():
                yield name, bool(span.value & bit), None
        for child in span.children:
            yield from self._leaves(child, child.member or member)


def _is_set(type):
    return isinstance(type, Int) and type.names and type.names.is_set


def _parsed(text, like, type):
    """Wireshark's text, as a value of the kind of `like`."""
    if getattr(type, "display", None) in ("ipv4", "ipv6") and re.search(r"\.|::|\w{3}:", text):
        address = ipaddress.ip_address(text)
        return address.packed if isinstance(like, bytes) else int(address)
    match like:
        case bool():
            return {"1": True, "True": True, "0": False, "False": False}[text]
        case int():
            return int(text.replace(":", ""), 16) if ":" in text else int(text, 0)
        case float():  # tshark prints 6 or 15 digits
            return pytest.approx(
                float(text),
                rel=1e-5 if isinstance(type, Float) and type.bits < 64 else 1e-14,
                abs=0,
                nan_ok=True,
            )
        case bytes():
            return uuid.UUID(text).bytes if "-" in text else bytes.fromhex(text.replace(":", ""))
    return text if "␀" in like else text.replace("␀", "\0")
