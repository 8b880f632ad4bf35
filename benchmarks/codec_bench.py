"""The KGS codec on both engines, beside hand-written C and `struct` code, construct and Kaitai Struct.

Method: four frames go through each one's public way in, and the outputs are checked equal first. The
contenders then take turns for 15 rounds of about 20 ms each, and each keeps its best processor time.
"""

import gc
import random
import time
import timeit
from pathlib import Path

import msgspec

import wirebook
from benchmarks.codec_peers import by_hand, with_c, with_construct, with_kaitai
from benchmarks.loading import load_times
from tests.engines import same, without_engine

kgs = wirebook.load("kgs")
WORDS = ["hane", "joseki", "tenuki", "ko", "nice", "move", "囲碁", "grüß"]


def sentence(rng, length):
    return " ".join(rng.choices(WORDS, k=length))[:length]


def game_list(rng, count):
    def user():
        name = "".join(rng.choices("abcdefghijklmnop", k=rng.randint(3, 10)))
        return kgs.User(
            name, kgs.UserFlag(rng.choice([0x8, 0x288, 0x388, 0x1388, 0x20008])), rng.randint(1, 39)
        )

    def game(number):
        notes = sentence(rng, 20) if number % 5 == 0 else None
        players = user(), user(), user()
        counts = rng.randrange(300), kgs.GameFlag(0), rng.randrange(50)
        return kgs.Game(
            number, kgs.Gametype.RATED, *players, 19, -1 if notes else 0, 6.5, *counts, True, notes
        )

    return kgs.server.UpdGames(1, [game(number) for number in range(count)])


def tree(rng, count):
    record, records = kgs.tree_record, []
    for node in range(count):
        colour, point = kgs.Colour(node % 2), (rng.randrange(19), rng.randrange(19))
        records += [record.AddNode(node - 1), record.Move(colour, *point)]
        records.append(record.Clock(colour, 5, rng.randrange(1_800_000) / 1000))
        records += [record.Comment(sentence(rng, 40))] * (node % 10 == 0)
        records += [record.Label(*point, "A")] * (node % 40 == 0)
    return kgs.server.SetTree(1, records[:count])


def assert_same(ours, theirs, name=""):
    """Compare our value with construct's or Kaitai's, which keep the integers of the wire."""
    if isinstance(ours, list):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    elif isinstance(ours, kgs.User) and hasattr(theirs, "flags_and_rank"):
        assert (ours.name, ours.flags + (ours.rank << 24)) == (theirs.name, theirs.flags_and_rank)
    elif isinstance(ours, wirebook.Record):
        for field, value in msgspec.structs.asdict(ours).items():
            assert_same(value, getattr(getattr(theirs, "body", theirs), field, None), field)
    else:
        assert ours == (theirs / {"komi": 2, "time": 1000}[name] if isinstance(ours, float) else theirs), name


def best_times(**calls):
    timers = {
        name: timeit.Timer("f(x)", "gc.enable()", time.process_time, {"f": f, "x": x, "gc": gc})
        for name, (f, x) in calls.items()
    }
    repeats = {name: max(1, round(0.02 * 20 / timer.timeit(20))) for name, timer in timers.items()}
    rounds = [{name: timers[name].timeit(n) / n for name, n in repeats.items()} for _ in range(15)]
    return {name: min(times[name] for times in rounds) for name in calls}


def row(label, times, most_over_c=None):
    ours = times["native"]
    over_c, speeds = (
        ours / times["c"],
        {name: times.get(name, 0) / ours for name in ("python", "construct", "kaitai")},
    )
    is_met = most_over_c and over_c <= most_over_c and not 0 < speeds["kaitai"] < 20
    verdict = "" if not most_over_c else "met" if is_met else "MISSED"
    columns = "".join(f"{f'{speed:.1f}x' if speed else '-':>14}" for speed in speeds.values())
    over_struct = times["python"] / times["by_hand"]
    print(f"{label:<28}{ours * 1e6:>8.2f}{over_c:>8.2f}{columns}{over_struct:>16.2f}  {verdict}")


def compare_with_peers(rng):
    kaitai, in_c, python = with_kaitai.decoder(), with_c.codec(), without_engine(kgs)
    heads = "".join(f"{head:>14}" for head in ("v. our Python", "v. construct", "v. Kaitai"))
    print(f"{'':<28}{'µs':>8}{'time/C':>8}{heads}{'Python/by hand':>16}  target")
    for label, origin, message, is_large in [
        ("add_time", "client", kgs.client.AddTime(3, 60, kgs.Colour.WHITE), False),
        ("msg_room, 60 chars", "server", kgs.server.MsgRoom(1, "ann", sentence(rng, 60)), False),
        ("upd_games, 100 games", "server", game_list(rng, 100), True),
        ("tree, 750 records", "server", tree(rng, 750), True),
    ]:
        frame = by_hand.encode(message)
        parsed = with_construct.decode(frame)
        decoders = {"native": getattr(kgs, origin).decode, "python": getattr(python, origin).decode}
        decoders |= {"c": in_c.decode, "by_hand": by_hand.decode}
        encoders = {
            "native": kgs.encode,
            "python": python.encode,
            "c": in_c.encode,
            "by_hand": by_hand.encode,
        }
        assert all(same(decode(frame), message) for decode in decoders.values())
        assert {with_construct.encode(parsed), *(encode(message) for encode in encoders.values())} == {frame}
        assert_same(message, parsed)
        assert_same(message, kaitai(frame))
        decoders |= {"construct": with_construct.decode, "kaitai": kaitai}
        times = best_times(**{name: (f, frame) for name, f in decoders.items()})
        row(f"decode {label}", times, is_large and 1.8)
        times = best_times(
            **{name: (f, message) for name, f in encoders.items()}, construct=(with_construct.encode, parsed)
        )
        row(f"encode {label}", times, is_large and 2.5)
    print("Targets for large frames: at most 1.8 of C to decode and 2.5 to encode, and 20x Kaitai.")


def compare_sizes(rng):
    for label, make, count in (("games", game_list, 90), ("tree records", tree, 600)):
        small, large = make(rng, count), make(rng, 10 * count)
        encoding = best_times(small=(kgs.encode, small), large=(kgs.encode, large))
        decoding = best_times(
            small=(kgs.server.decode, kgs.encode(small)), large=(kgs.server.decode, kgs.encode(large))
        )
        ratios = [times["large"] / times["small"] for times in (decoding, encoding)]
        print(f"Ten times the {label}: {ratios[0]:.1f} times as long to decode, {ratios[1]:.1f} to encode")


if __name__ == "__main__":
    assert kgs.CODEC.engine == "native", "the native engine is not built"
    compare_with_peers(random.Random(2004))
    compare_sizes(random.Random(2004))
    print(load_times("kgs"))
    print(load_times(Path(kgs.__file__).with_suffix(".xml")))
