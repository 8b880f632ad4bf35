"""The generated C: its speed beside hand-written codecs, its flash and stack on a Cortex-M0 beside nanopb.

Speed: gcc -O2, and the best processor time of 15 interleaved rounds, after checking for the same bytes.
Flash: all that is linked for the functions named, at -Os with --gc-sections, the C library's part included.
Stack: the deepest path in gcc's call graph, without the C library.

It needs Debian's gcc-arm-none-eabi and libnewlib-arm-none-eabi. For nanopb it needs the packages nanopb and
protobuf-compiler, and NANOPB_DIR, the folder that `apt-get source nanopb` makes.
"""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from wirebook.compiler.compiled import compile_spec
from wirebook.compiler.outputs import outputs_of

PEERS = Path(__file__).parent / "c_peers"
THERMOSTAT = Path(__file__).parent.parent / "examples" / "thermostat" / "thermostat.xml"
CORTEX_M0 = "arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb -Os -std=c99 -ffunction-sections -fdata-sections"
FRAMES = ["init", "client_decode", "server_encode"]
DEVICE = ["init", "receiver_init", "receiver_feed", "receiver_idle", "client_receive", "server_send"]
EVERYTHING = [*DEVICE, "server_receive", "client_send"]


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def flash(sources, roots, *flags):
    kept = [f"-Wl,--require-defined={name}" for name in roots]
    linking = ["-nostartfiles", "--specs=nano.specs", "-Wl,--gc-sections", "-Wl,-e,0", *kept]
    run(*CORTEX_M0.split(), *flags, *sources, *linking, "-o", "linked")
    text, data = run("arm-none-eabi-size", "linked").splitlines()[1].split()[:2]
    return int(text) + int(data)


def stack(sources, roots, *flags):
    """Where functions call each other, as nanopb's do for a message in a message, each counts twice."""
    run(*CORTEX_M0.split(), *flags, "-fcallgraph-info=su", "-c", *sources)
    graph = "".join(Path(Path(each).name).with_suffix(".ci").read_text() for each in sources)
    own = {name: int(size) for name, size in re.findall(r'title: "([^"]+)" label: "[^"]*?(\d+) bytes', graph)}
    calls = {}
    for caller, callee in re.findall(r'sourcename: "([^"]+)" targetname: "([^"]+)"', graph):
        calls.setdefault(caller, set()).add(callee)

    def deepest(path):
        below = [deepest([*path, each]) for each in calls.get(path[-1], ()) if path.count(each) < 2]
        return own.get(path[-1], 0) + max(below, default=0)

    return max(deepest([root]) for root in roots)


def report(label, sources, roots, *flags, limit=None):
    size = flash(sources, roots, *flags)
    missed = ": MISSED" * bool(limit and size >= limit)
    print(f"{label:<52} {size:>6} bytes of flash, {stack(sources, roots, *flags):>4} of stack{missed}")


def sizes():
    for name, limit in [("thermostat", 4096), ("modbus_rtu", None)]:
        for label, functions in [
            ("decode requests, encode answers", FRAMES),
            ("a device, with the receiver", DEVICE),
            ("both sides", EVERYTHING),
        ]:
            report(
                f"{name}: {label}",
                [f"{name}.c"],
                [f"{name}_{each}" for each in functions],
                limit=limit if functions is DEVICE else None,
            )
    if not (nanopb := os.environ.get("NANOPB_DIR")):
        print("nanopb: not measured, since NANOPB_DIR is not set")
        return
    run("protoc", f"-I{PEERS}", f"-I{nanopb}/generator/proto", "--nanopb_out=.", "thermostat.proto")
    sources = ["thermostat.pb.c", *(f"{nanopb}/pb_{part}.c" for part in ("common", "decode", "encode"))]
    roots = ["pb_decode", "pb_encode", "pb_istream_from_buffer", "pb_ostream_from_buffer"]
    smallest = ["-DPB_NO_ERRMSG", "-DPB_BUFFER_ONLY", "-DPB_WITHOUT_64BIT"]
    label = "nanopb: decode requests, encode answers"
    report(label, sources, [*roots, "Request_msg", "Answer_msg"], f"-I{nanopb}", *smallest)


def main():
    for spec in (THERMOSTAT, "modbus", "modbus_rtu"):
        for name, text in outputs_of(compile_spec(spec), None, ["c"]).items():
            Path(name).write_text(text, encoding="utf-8")
    run("gcc", "-O2", "-I.", PEERS / "race.c", PEERS / "by_hand.c", "thermostat.c", "modbus.c", "-o", "race")
    print(run("./race"))
    if shutil.which("arm-none-eabi-gcc"):
        sizes()
    else:
        print("Flash and stack: not measured, since arm-none-eabi-gcc is not installed")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
