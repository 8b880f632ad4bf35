"""What the real command answers, without a browser."""

import http.client
import json
import signal
import socket
import subprocess
import threading
import zlib
from urllib.parse import urlsplit

import can
import pytest

from tests import terminals
from tests.browsers import eventually
from tests.support import DATA, protocol, run
from tests.tools.capture.packets import Tcp, pcap
from tests.tools.viewer import station
from wirebook.cli.ports import bus_frames
from wirebook.tools.capture.accounting import PacketAccount
from wirebook.tools.viewer.inputs import Recording
from wirebook.tools.viewer.scans import MAX_BUCKETS


def numbers(viewer, query):
    return [row["number"] for row in viewer.rows(query)]


def spans(frame):
    return {each["path"]: (each["start"], each["end"]) for each in frame["branches"]}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("login", [1]),
        ("LOG*,note", [1, 122]),
        ("message:note", [122]),
        ("from:client", [1]),
        ("connection:2", [124]),
        ("connection:192.0.2.1:50001", [124]),
        ("is:failed", [123]),
        ("is:left -is:unknown", [123]),
        ("temperature>=25.8", [118, 120]),
        ("  reading.Temperature = -5.5 ", [124]),
        ("sky=RAIN temperature<20.1 -connection:2", [2]),
        ("sky=clear", []),
        ("sky!=5", []),
        ("battery=0x9 temperature=20.3", [8]),
        ("user=ann", [1]),
        ('text~"src=x on"', [122]),
        ("onerror", [122]),
        ('"temperature=20.4"', [10]),
        ("hunter2", []),
    ],
)
def test_filters(weather, query, expected):
    assert numbers(weather, query) == expected


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("form:client", "did you mean 'from:'?"),
        ("from:sever", "did you mean 'server'?"),
        ("sky>rain", "> needs a number"),
        ("sky=", "a value must follow sky="),
        ("password=hunter2", "no message has a value 'password'"),
        ("[0]=1", "a value's name must"),
        ("x" * 1001, "at most 1000"),
    ],
)
def test_a_bad_filter_says_why(weather, query, reason):
    assert reason in weather.get("rows", query=query)["error"]


def test_it_counts_as_check_does_and_each_link_finds_what_it_counts(weather):
    reading = weather.finished()
    report = run("wirebook", "check", weather.spec, "--against", weather.spec.with_name("traffic")).stdout
    assert all(share in report for share in reading["shares"])
    links = [row for table in reading["left"] for row in table["rows"]]
    assert [len(numbers(weather, f'left:"{link["key"]}"')) for link in links] == [60, 1]


def everything(viewer):
    rows = viewer.rows()
    answers = [viewer.get(kind, number=row["number"]) for row in rows for kind in ("frame", "example")]
    return json.dumps([viewer.status(), rows, answers])


def test_secrets_stay_hidden_unless_asked_for(view):
    login = b"\x03ann\x07" + station.PASSWORD
    whole = station.frame(1, login)
    streams = [whole, whole + station.frame(1, login + b"!"), whole + whole[:-1], b"\x02" + whole[1:]]
    talks = [Tcp(ports=(50000 + n, 7000)).talk(("client", data)) for n, data in enumerate(streams)]
    data = pcap([packet for talk in talks for packet in talk])
    hiding, showing = view(station.DESCRIPTION, data), view(station.DESCRIPTION, data, "--show-secrets")
    for viewer in (hiding, showing):
        assert viewer.finished()["statuses"] == {"decoded": 3, "failed": 1, "fault": 1, "unknown": 1}
    hidden = everything(hiding)
    assert not any(part in hidden for part in ("hunt", b"hunt".hex(), b"hunt".hex(" ")))
    assert hiding.get("frame", number=1)["hex"] == "010c03616e6e" + "**" * 8
    assert showing.get("frame", number=1)["hex"] == whole.hex()
    assert numbers(showing, "password=hunter2") == [1, 2, 4]


def test_a_secret_hides_what_it_is_compressed_with_and_its_checksum(view):
    description = protocol(
        """<frame><member name="id" type="u8" selects="message"/><body coding="zlib"/>
          <member name="sum" type="u8" checksum-of="id..body" algorithm="sum"/></frame>
        <message name="pay" origin="client" id="1">
          <member name="amount" type="u8"/><member name="pin" type="u16" secret="true"/>
        </message>""",
        'transport="udp"',
    )
    covered = b"\x01" + zlib.compress(b"\x05\x04\xd2", 0)
    viewer = view(description)
    frame = viewer.pasted((covered + bytes([sum(covered) % 256])).hex(), "client")
    assert frame["hex"] == "01" + "**" * len(covered)
    assert [each["value"] for each in frame["branches"]] == ["1", "zlib", "5", "<hidden>", "<hidden>"]
    assert spans(frame)["amount"] == (1, len(covered))
    for path in ("pin", "sum"):
        assert viewer.get("plot", message="pay", path=path)["points"] == []
    assert viewer.get("plot", message="pay", path="id")["points"] == [[1, 1, None]]


def test_a_frame_that_no_message_fits_is_an_example_without_fields(weather):
    assert weather.get("example", number=3) == '<example bytes="09 05 00 3f c0 00 00">{}</example>'


def test_a_can_signal_has_its_own_bits_and_its_bus(view):
    viewer = view(str(DATA / "dbc" / "tractor.dbc"), (DATA / "dbc" / "field.log").read_bytes())
    viewer.finished()
    (torque,) = (each for each in viewer.get("frame", number=1)["branches"] if each["name"] == "Torque")
    assert (torque["start"], torque["masks"]) == (8 + 4, [0b00111111, 0b11111100])  # 37|12@0
    assert numbers(viewer, "connection:can1") == [3]


def test_a_named_value_of_a_scaled_signal_is_shown_and_found_by_name_or_number(view):
    log = b"(1.0) can0 100#0000fe0100000000\n(2.0) can0 100#0000ff0100000000\n"
    viewer = view(str(DATA / "dbc" / "tractor.dbc"), log)
    viewer.finished()
    values = {each["name"]: each["value"] for each in viewer.get("frame", number=2)["branches"]}
    assert values["Coolant"] == "No sensor"
    assert [numbers(viewer, query) for query in ('Coolant="no sensor"', "Coolant=215", "Coolant<215")] == [
        [2],
        [2],
        [1],
    ]


def test_a_live_bus_is_read_again_from_its_start():
    with bus_frames("virtual:viewer") as frames, can.Bus("viewer", "virtual") as sender:
        recording = Recording.of_bus(frames)
        sender.send(can.Message(arbitration_id=0x100, is_extended_id=False, data=b"\x07"))
        for _ in range(2):
            with recording.open(threading.Event()) as log:
                assert next(log.read(PacketAccount())).frame.hex() == "000001000100000007"
        signal.raise_signal(signal.SIGINT)


def test_what_a_pointer_leads_to_is_shown_where_it_stands(view):
    answer = "123481800001000100000000 076578616d706c65036f726700 00010001 c00c0001000100000e100004c0000201"
    frame = (viewer := view("dns")).pasted(answer, "server")
    assert spans(frame)["answers[0].name"] == (29, 31)
    elsewhere = [each for each in frame["branches"] if each["isElsewhere"] and each["kind"] == "value"]
    assert [(each["start"], each["end"], each["value"]) for each in elsewhere] == [
        (12, 20, '"example"'),
        (20, 24, '"org"'),
    ]
    assert numbers(viewer, "address=192.0.2.1 answers[0].ttl=3600 name[1]=org") == [1]
    assert viewer.get("plot", message="response", path="answers[0].ttl")["points"] == [[3600, 1, None]]


def test_a_frame_is_read_in_the_state_of_its_connection(view):
    viewer, puback = view("mqtt"), "40 03 000a 10"
    assert viewer.pasted(puback, "server")["status"] == "failed"
    frame = viewer.pasted(puback, "server", remember="version=5")
    assert (frame["status"], frame["remembered"]["version"]) == ("decoded", 5)
    assert 'remember="version=5"' in viewer.get("example", number=1)
    refusal = viewer.ask("paste", {"text": puback, "origin": "server", "remember": "verson=5"})
    assert "did you mean 'version'?" in refusal["error"]


def test_an_envelope_is_taken_off(view):
    description = protocol(
        """<envelope stuffing="slip"/>
        <message name="value" origin="server"><member name="number" type="u16"/></message>""",
        'transport="serial"',
    )
    viewer = view(description, bytes.fromhex("c0 01dbdc c0 0002 c0"), "--origin", "server")
    viewer.finished()
    assert [row["summary"] for row in viewer.rows()] == ["number=448", "number=2"]
    assert viewer.get("frame", number=1)["hex"] == "01c0"


def test_many_frames_are_all_found_and_a_plot_of_them_keeps_its_peak(view):
    depths = [60000 if index == 7777 else index % 50 for index in range(10_000)]
    viewer = view(station.SERIAL, b"".join(map(station.level, depths)), "--origin", "server")
    assert viewer.finished()["count"] == 10_000
    assert [row["number"] for row in viewer.get("rows", start=250, count=10)["rows"]] == [*range(251, 261)]
    assert numbers(viewer, "depth=49") == [*range(50, 10_001, 50)]
    plot = viewer.get("plot", message="level", path="depth")
    assert plot["count"] == 10_000 and len(plot["points"]) <= 2 * MAX_BUCKETS
    assert max(plot["points"]) == [60000, 7778, None]


def test_an_included_file_is_followed_and_so_is_one_that_is_replaced(view):
    description = station.DESCRIPTION.replace("<!-- more -->", '<include file="more.xml"/>')
    viewer = view(description, station.capture(1), more=protocol(""))
    assert viewer.finished()["statuses"]["unknown"] == 1
    (more := viewer.spec.with_name("more.xml")).unlink()
    eventually(lambda: viewer.status()["isStale"], True)
    (draft := more.with_suffix(".tmp")).write_bytes(
        protocol(station.WIND).replace("\n", "\r\n").encode("utf-8-sig")
    )
    draft.replace(more)
    eventually(lambda: "unknown" in viewer.finished()["statuses"], False)
    assert viewer.status()["faults"] == []


def test_a_capture_from_a_pipe_is_shown_as_it_comes(view):
    viewer, data = view(station.DESCRIPTION, stdin=subprocess.PIPE), station.capture(2)
    for part in (data[:2], data[2:-200]):
        viewer.process.stdin.write(part)
    eventually(lambda: viewer.status()["reading"]["count"], 7)
    viewer.process.stdin.write(data[-200:])
    eventually(lambda: viewer.status()["reading"]["count"], 8)
    viewer.process.send_signal(signal.SIGINT)
    assert viewer.process.wait(60) == 0


def test_a_serial_port_keeps_its_times_through_an_edit(view):
    with terminals.line() as (name, device):
        viewer = view(station.SERIAL, None, name, "--origin", "server")
        device.write(station.level(5))
        eventually(lambda: len(viewer.rows()), 1)
        (before,) = viewer.rows()
        viewer.edit("depth", "height")
        eventually(lambda: [row["summary"] for row in viewer.rows()], ["height=5"])
        assert viewer.rows()[0]["time"] == before["time"] > 1e9


@pytest.mark.parametrize(
    ("method", "path", "headers", "status"),
    [
        ("GET", "/api/status", {}, 200),
        ("GET", "/api/status", {"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ("GET", "/", {"Sec-Fetch-Site": "cross-site"}, 200),
        ("GET", "/", {"Host": "example.org"}, 403),
        ("GET", "/api/status", {"Host": "localhost.example.org"}, 403),
        ("GET", "/api/status", {"Origin": "http://example.org"}, 403),
        ("GET", "/api/status", {"Origin": "http://127.0.0.1:9"}, 403),
        ("GET", "/api/status", {"Sec-Fetch-Site": "same-site"}, 403),
        ("POST", "/api/paste", {"Origin": "null"}, 403),
        ("POST", "/api/paste", {"Content-Length": "999999999"}, 413),
        ("POST", "/api/paste", {}, 400),
        ("GET", "/api/rows?start=x", {}, 400),
        ("GET", "/../server.py", {}, 404),
    ],
)
def test_it_answers_only_its_own_page(weather, method, path, headers, status):
    address = urlsplit(weather.url)
    assert address.hostname == "127.0.0.1"
    connection = http.client.HTTPConnection(address.netloc)
    connection.request(method, path, headers=headers)
    assert connection.getresponse().status == status
    connection.close()


def test_what_cannot_be_viewed_is_refused_in_the_terminal(tmp_path):
    (log := tmp_path / "log").write_bytes(station.NOISY_LOG)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, reason in (
            ([log], "give --origin"),
            ([tmp_path / "absent"], "No such file"),
            (["--web-port", taken.getsockname()[1]], "cannot listen on port"),
        ):
            result = run("wirebook", "view", "ubx", *arguments, "--no-open", input="")
            assert (result.returncode, result.stdout) == (1, "")
            assert reason in result.stderr and "Traceback" not in result.stderr


def test_a_tlog_is_listed_by_its_own_fields_whose_bytes_are_plain(view, tmp_path):
    heartbeat = bytes.fromhex("fd0900000001010000000400000002035104037bae")
    (log := tmp_path / "flight.tlog").write_bytes((1_700_000_000 * 10**6).to_bytes(8) + heartbeat)
    viewer = view(str(DATA / "mavlink" / "rover.xml"), None, str(log))
    viewer.finished()
    assert viewer.rows()[0]["summary"].startswith("custom_mode=4 ")
    assert {each.get("isCoded", False) for each in viewer.get("frame", number=1)["branches"]} == {False}


def test_a_candump_log_has_units_after_numbers_and_not_after_names(view, tmp_path):
    text = (DATA / "dbc" / "tractor.dbc").read_text().replace('[0|2] ""', '[0|2] "step"')
    (database := tmp_path / "tractor.dbc").write_text(text)
    viewer = view(str(database), (DATA / "dbc" / "field.log").read_bytes())
    viewer.finished()
    values = {each["name"]: each["value"] for each in viewer.get("frame", number=1)["branches"]}
    assert (values["Speed"], values["Gear"]) == ("12.5 km/h", "Low")
    assert values["can_id"] == "0x100 (256)"
