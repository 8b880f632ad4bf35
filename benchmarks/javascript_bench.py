"""The KGS codec in JavaScript beside Kaitai Struct's, in Node.

Method: the frames of `codec_bench` go through each one's public way in, and the outputs are checked equal
first. The contenders take turns for 15 rounds of about 20 ms each, and each keeps its best processor time.
Kaitai Struct's JavaScript cannot encode.
"""

import json
import random
import subprocess
from pathlib import Path

from benchmarks.codec_bench import game_list, kgs, sentence, tree
from benchmarks.codec_peers import with_kaitai
from wirebook.compiler.compiled import compile_spec
from wirebook.generate.typescript.module import module

if __name__ == "__main__":
    rng, parser = random.Random(2004), with_kaitai.compiled("javascript", "KgsFrame.cjs")
    (ours := parser.with_name("kgs.mjs")).write_text(module(compile_spec("kgs").plan), encoding="utf-8")
    frames = [
        ("add_time", "client", kgs.client.AddTime(3, 60, kgs.Colour.WHITE)),
        ("msg_room, 60 chars", "server", kgs.server.MsgRoom(1, "ann", sentence(rng, 60))),
        ("upd_games, 100 games", "server", game_list(rng, 100)),
        ("tree, 750 records", "server", tree(rng, 750)),
    ]
    given = json.dumps([(label, origin, kgs.encode(message).hex()) for label, origin, message in frames])
    subprocess.run(
        ["node", Path(__file__).with_suffix(".js"), ours, parser], input=given.encode(), check=True
    )
