"""The bundled description, against dnsmasq, and against dnspython's reading and writing."""

import ipaddress
import subprocess

import dns.edns
import dns.message
import dns.rrset
import pytest

import wirebook
from tests.runtime.net.support import free_port
from tests.support import program
from wirebook.protocols.dns import Edns, Question, Rcode, Record, RecordType, client, record_data, server

ours = wirebook.load("dns")


@pytest.fixture(scope="module")
def port():
    """Of a dnsmasq that answers for example.org from its options alone."""
    port = free_port()
    command = [
        *[program("dnsmasq"), "--no-daemon", "--conf-file=/dev/null", "--no-resolv", "--no-hosts"],
        *[f"--port={port}", "--listen-address=127.0.0.1", "--bind-interfaces", "--local=/example.org/"],
        *["--host-record=host.example.org,192.0.2.7,2001:db8::7", "--cname=www.example.org,host.example.org"],
        *[
            "--mx-host=example.org,host.example.org,5",
            "--srv-host=_go._tcp.example.org,host.example.org,2379",
        ],
        "--txt-record=long.example.org," + ",".join(["x" * 200] * 4),
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert "started" in process.stderr.readline()
            yield port
        finally:
            process.terminate()


def ask(port, transport, name, type, **fields):
    sections = {"answers": [], "authorities": [], "additionals": []} | fields
    query = client.Query(id=7, questions=[Question(name=name.split("."), type=type)], **sections)
    with wirebook.connect_blocking(ours, port=port, transport=transport, timeout=30) as connection:
        connection.send(query)
        return connection.receive()


@pytest.mark.parametrize("transport", ["udp", "tcp"])
def test_dnsmasq_answers(port, transport):
    host = ["host", "example", "org"]
    alias, address = ask(port, transport, "www.example.org", RecordType.AAAA).answers
    assert (alias.name, alias.data) == (["www", "example", "org"], record_data.Cname(host))
    assert (address.name, address.data.address) == (host, ipaddress.ip_address("2001:db8::7").packed)
    assert ask(port, transport, "example.org", RecordType.MX).answers[0].data == record_data.Mx(5, host)
    assert ask(port, transport, "_go._tcp.example.org", RecordType.SRV).answers[0].data.port == 2379
    assert ask(port, transport, "nobody.example.org", RecordType.A).rcode == Rcode.NO_SUCH_NAME


def test_a_long_answer_needs_tcp_or_edns(port):
    strings = record_data.Txt(["x" * 200] * 4)
    assert ask(port, "udp", "long.example.org", RecordType.TXT).truncated
    assert ask(port, "tcp", "long.example.org", RecordType.TXT).answers[0].data == strings
    edns = Record(name=[], type=RecordType.OPT, edns=Edns(options=[]))
    response = ask(port, "udp", "long.example.org", RecordType.TXT, additionals=[edns])
    assert response.answers[0].data == strings
    assert response.additionals[0].edns.udp_size >= 512


RECORDS = {
    "SOA ns.example.org. admin.example.org. 1 2 3 4 5": {
        "mailbox": ["admin", "example", "org"],
        "minimum": 5,
    },
    "NS ns.example.org.": {"host": ["ns", "example", "org"]},
    r"PTR a\.b.\255.example.org.": {"target": ["a.b", {"bytes": "ff"}, "example", "org"]},
    'TXT "one" ""': {"strings": ["one", ""]},
    'HINFO "z80" "cp/m"': {"cpu": "z80", "os": "cp/m"},
    'CAA 128 issue "ca.example"': {"flags": 128, "property": "issue", "value": "ca.example"},
    "DS 60485 5 1 2BB183AF5F22588179A53B0A98631FAD1A292118": {"key_tag": 60485, "digest_type": 1},
    "DNSKEY 257 3 13 AQID": {"flags": 257, "algorithm": 13, "public_key": "010203"},
    "RRSIG A 13 2 60 20010909014640 20010909014639 9 example.org. AQID": {"expiration": 10**9, "key_tag": 9},
    "NSEC z.example.org. A MX": {"types": [{"window": 0, "bitmap": "4001"}]},
    "NSEC3 1 1 12 aabbccdd 2t7b4g4vsa5smi47k61mv5bv1a22bojr A": {"iterations": 12, "salt": "aabbccdd"},
    "SSHFP 4 9 0102": {"algorithm": 4, "fingerprint": "0102"},
    "TLSA 3 1 0 0102": {"usage": 3, "certificate": "0102"},
    "HTTPS 1 . port=8443": {"target": [], "parameters": [{"key": 3, "value": "20fb"}]},
    r"TYPE65280 \# 2 abcd": {"data": "abcd"},
}


@pytest.mark.parametrize("text", RECORDS)
def test_records_that_dnspython_writes_are_read_and_compressed_alike(text):
    message = dns.message.make_response(dns.message.make_query("example.org", "ANY"))
    message.answer.append(dns.rrset.from_text("example.org.", 60, "IN", *text.split(" ", 1)))
    message.use_edns(options=[dns.edns.ECSOption("192.0.2.0", 24), dns.edns.GenericOption(10, b"8 bytes!")])
    response = server.decode(wire := message.to_wire())
    assert ours.to_json(response)["fields"]["answers"][0]["data"]["fields"].items() >= RECORDS[text].items()
    subnet, cookie = (option.data for option in response.additionals[0].edns.options)
    assert (subnet.source_bits, subnet.address, cookie.client) == (24, b"\xc0\0\2", b"8 bytes!")
    assert ours.encode(response) == wire


def test_a_name_past_the_reach_of_a_pointer_is_written_out():
    def record(name, data):
        return Record(name=[name, "org"], type=RecordType.NULL, class_=1, ttl=0, data=record_data.Other(data))

    answers = [record("near", bytes(0x4000)), record("far", b"1"), record("far", b"2")]
    wire = ours.encode(server.Response(id=1, questions=[], answers=answers, authorities=[], additionals=[]))
    assert wire.count(b"\3far\xc0\x11") == 2
    assert [str(each.name) for each in dns.message.from_wire(wire).answer] == ["near.org.", "far.org."]
