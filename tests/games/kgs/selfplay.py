"""Our Japanese count beside GNU Go's, on its own games: python -m tests.games.kgs.selfplay GAMES [CACHE]

A seed decides the size, komi, handicap and level, and how many moves are played at random before GNU Go
takes over. Some games are random to the end, without self-atari, since those often end in seki. Both count
with GNU Go's dead stones. CACHE is a file that keeps the games for the next run.
"""

import json
import random
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from tests.games.kgs.gnugo import NAMES, played, point, points, referee, vertex
from wirebook.games.kgs import go

SIZES = {5: 6, 6: 10, 7: 22, 8: 12, 9: 38, 11: 6, 13: 4, 19: 2}  # how often each is played


class Game(NamedTuple):
    seed: int
    size: int
    handicap: int
    komi: float
    moves: str
    result: str  # this and the rest are GNU Go's
    dead: str
    seki: str

    @property
    def position(self):
        return played(go.make_rules(self.size, handicap=self.handicap, komi=self.komi), self.moves)

    @property
    def our_result(self):
        lead = go.count(self.position, points(self.dead, self.size)).lead
        return str(go.Result.by_score(lead)) if lead else "0"


def self_play(seed):
    chance = random.Random(seed)
    [size] = chance.choices(list(SIZES), list(SIZES.values()))
    handicap = chance.choice([0, 0, 0, 0, 2, 3, 4]) if size >= 7 else 0
    komi, level = chance.choice([0, 0.5, 5.5, 6.5, 7]), chance.choice([0, 0, 1])
    at_random = chance.choice([0, 4, size, size**2 // 3, size**2 * 2 // 3, size**2, size**2 * 2])
    position = go.Position(go.make_rules(size, handicap=handicap, komi=komi))
    options = (
        f"--japanese-rules --never-resign --boardsize {size} --komi {komi} --level {level} --seed {seed}"
    )
    with referee(*options.split()) as ask:
        if handicap:
            ask(f"fixed_handicap {handicap}")
        while position.move_number < at_random and (moves := _quiet_moves(position)):
            move = chance.choice(moves)
            ask(f"play {NAMES[position.turn]} {vertex(move, size)}")
            position.play(move)
        while position.passes < 2 and not position.endless:
            position.play(point(ask(f"genmove {NAMES[position.turn]}").replace("PASS", "pass"), size))
        moves = " ".join(vertex(move.point, size) for move in position.moves)
        result = ask("final_score").removesuffix(".0")
        dead, seki = (" ".join(ask(f"final_status_list {status}").split()) for status in ("dead", "seki"))
    return Game(seed, size, handicap, komi, moves, result, dead, seki)


def _quiet_moves(position):
    """Those that neither fill an eye nor put their own stones in atari."""
    grid, turn = position.board.grid, position.turn

    def is_quiet(move):
        board, bit = position.board.after_move(turn, move)[0], grid.bit(move)
        liberties = grid.around(grid.flood(bit, board.mask(turn))) & board.empty
        return grid.around(bit) & ~board.mask(turn) and liberties.bit_count() > 1

    return list(filter(is_quiet, position.legal_moves()))


def main(count, cache=None):
    lines = Path(cache).read_text().splitlines() if cache and Path(cache).exists() else []
    sizes, sekis, differences = Counter(), 0, 0
    for seed in range(int(count)):
        game = Game(*json.loads(lines[seed])) if seed < len(lines) else self_play(seed)
        if cache and seed >= len(lines):
            with open(cache, "a") as file:
                print(json.dumps(game), file=file)
        sizes[game.size] += 1
        sekis += bool(game.seki)
        if game.our_result != game.result:
            differences += 1
            print(f"Seed {seed}: {game.our_result}, and GNU Go's {game.result}. Dead: {game.dead}")
            print(game.position.board, flush=True)
    print(f"{differences} of {count} differ. GNU Go sees seki in {sekis}. Sizes: {sorted(sizes.items())}")


if __name__ == "__main__":
    main(*sys.argv[1:])
