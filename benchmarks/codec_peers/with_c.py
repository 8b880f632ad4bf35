"""Compiles in_c.c under build/, as the engine is compiled, and loads it."""

import importlib.util
import subprocess
import sysconfig
from pathlib import Path

from wirebook.protocols import kgs

SOURCE = Path(__file__).with_name("in_c.c")
BUILT = Path(__file__).parents[2] / "build" / "in_c.so"


def codec():
    BUILT.parent.mkdir(exist_ok=True)
    flags = [
        "-O2",
        "-DNDEBUG",
        "-Wall",
        "-Werror",
        "-shared",
        "-fPIC",
        "-isystem",
        sysconfig.get_path("include"),
    ]
    subprocess.run(["cc", *flags, SOURCE, "-o", BUILT], check=True)
    module = importlib.util.module_from_spec(importlib.util.spec_from_file_location("in_c", BUILT))
    record = kgs.tree_record
    messages = kgs.client.AddTime, kgs.server.MsgRoom, kgs.server.UpdGames, kgs.server.SetTree
    parts = kgs.Game, kgs.User, record.AddNode, record.Move, record.Clock, record.Comment, record.Label
    module.set_up((*messages, *parts, lenient(kgs.Colour), lenient(kgs.Gametype), kgs.UserFlag, kgs.GameFlag))
    return module


def lenient(names):
    members = {member.value: member for member in names}
    return lambda number: members.get(number, number)
