"""Our Japanese count beside GNU Go's, on its own games: python -m tests.games.kgs.selfplay GAMES [--seki]

A seed decides the size, komi, handicap and level, and how many moves are played at random before GNU Go
takes over. Both count with GNU Go's dead stones. Few such games end in seki, so with --seki GNU Go takes over
only from a random game that has left a liberty which neither side dares to fill.
"""

import argparse
import json
import random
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


def self_play(seed, seki=False):
    chance = random.Random(seed)
    [size] = [chance.choice([5, 6, 7, 9])] if seki else chance.choices(list(SIZES), list(SIZES.values()))
    handicap = chance.choice([0, 0, 0, 0, 2, 3, 4]) if size >= 7 else 0
    komi, level = chance.choice([0, 0.5, 5.5, 6.5, 7]), chance.choice([0, 0, 1])
    length = chance.choice([0, 4, size, size**2 // 3, size**2 * 2 // 3, size**2, size**2 * 2])
    rules = go.make_rules(size, handicap=handicap, komi=komi)
    position = _deadlock(rules, chance) if seki else _at_random(rules, chance, length)
    terms = f"--boardsize {size} --komi {komi} --level {level} --seed {seed}"
    with referee("--japanese-rules", "--never-resign", *terms.split()) as ask:
        if handicap:
            ask(f"fixed_handicap {handicap}")
        for colour, move in position.moves:
            ask(f"play {NAMES[colour]} {vertex(move, size)}")
        while position.passes < 2 and not position.endless:
            position.play(point(ask(f"genmove {NAMES[position.turn]}").replace("PASS", "pass"), size))
        moves = " ".join(vertex(move.point, size) for move in position.moves)
        result = ask("final_score").removesuffix(".0")
        dead, seki = (" ".join(ask(f"final_status_list {status}").split()) for status in ("dead", "seki"))
    return Game(seed, size, handicap, komi, moves, result, dead, seki)


def _at_random(rules, chance, length):
    position = go.Position(rules)
    while position.move_number < length and (moves := _quiet_moves(position)):
        position.play(chance.choice(moves))
    return position


def _deadlock(rules, chance):
    while True:
        position = go.Position(rules)
        while position.passes < 2 and position.move_number < 200:
            position.play(chance.choice(_quiet_moves(position) or [go.PASS]))
        board = position.board
        if position.passes and board.grid.around(board.black) & board.grid.around(board.white) & board.empty:
            while position.passes:
                position.undo()
            return position


def _quiet_moves(position):
    """Those that neither fill an eye nor put their own stones in atari."""
    grid, turn = position.board.grid, position.turn

    def is_quiet(move):
        board, bit = position.board.after_move(turn, move)[0], grid.bit(move)
        liberties = grid.around(grid.flood(bit, board.mask(turn))) & board.empty
        return grid.around(bit) & ~board.mask(turn) and liberties.bit_count() > 1

    return list(filter(is_quiet, position.legal_moves()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=int)
    parser.add_argument("--seki", action="store_true")
    parser.add_argument("--cache", type=Path, help="a file that keeps the games for the next run")
    options = parser.parse_args()
    kept = options.cache.read_text().splitlines() if options.cache and options.cache.exists() else []
    sizes, sekis, differences = Counter(), 0, 0
    for seed in range(options.games):
        game = Game(*json.loads(kept[seed])) if seed < len(kept) else self_play(seed, options.seki)
        if options.cache and seed >= len(kept):
            with options.cache.open("a") as file:
                print(json.dumps(game), file=file)
        sizes[game.size] += 1
        sekis += bool(game.seki)
        if game.our_result != game.result:
            differences += 1
            print(f"Seed {seed}: {game.our_result}, and GNU Go's {game.result}. Dead: {game.dead}")
            print(game.position.board, flush=True)
    print(f"{differences} of {options.games} differ. GNU Go sees seki in {sekis}.")
    print("Games by size:", dict(sorted(sizes.items())))


if __name__ == "__main__":
    main()
