"""An engine's opinion of any position. It is told whatever it has missed, so nobody need keep it in step."""

import wirebook
from wirebook.games.kgs import go
from wirebook.protocols import kgs
from wirebook.protocols.kgs import Colour, Timesys

from .gtp import COLUMNS, CommandFailed, EngineError, Gtp, log, parse_vertex, vertex

_COLOURS = ("black", "white")


class Engine:
    def __init__(self, gtp: Gtp) -> None:
        self._gtp = gtp
        self._rules: kgs.Rules | None = None  # None while the engine's board is that of no game
        self._moves: list[go.Move] = []

    async def name(self) -> str:
        return await self._gtp.ask_if_known("name") or "engine"

    async def title(self) -> str:
        """Its name and version, short enough for a game list."""
        version = await self._gtp.ask_if_known("version") or ""
        return wirebook.printable(" ".join(f"{await self.name()} {version}".split()))[:60]

    async def restart(self, failure: EngineError) -> None:
        log.warning("%s; starting it again", failure)
        self._rules = None
        await self._gtp.stop()
        await self._gtp.launch()

    async def plays_on(self, size: int) -> bool:
        if size > len(COLUMNS):
            return False
        self._rules = None
        try:
            await self._gtp.ask(f"boardsize {size}")
        except CommandFailed:
            return False
        except EngineError as error:
            await self.restart(error)
            return False
        return True

    async def handicap(self, rules: kgs.Rules) -> list[go.Point]:
        """Where it would put a free handicap. It may choose fewer stones, or none."""
        await self._start(rules)
        self._rules = None
        answer = await self._try(f"place_free_handicap {rules.handicap}") or ""
        return [parse_vertex(text, rules.size) for text in answer.split()]

    async def move(
        self, position: go.Position, colour: Colour, clock: go.Reading, *, cleanup: bool = False
    ) -> go.Point | None:
        """Its move, or None if it resigns. With `cleanup` it captures all dead stones before it passes."""
        await self._follow(position)
        rules = position.rules
        if rules.timesys != Timesys.NONE:
            seconds, stones = clock.face(rules)
            if rules.timesys == Timesys.BYO_YOMI and "kgs-time_settings" not in self._gtp.commands:
                stones = min(stones, 1)  # it was told of Canadian time with one stone a period
            await self._gtp.ask_if_known(f"time_left {_COLOURS[colour]} {int(seconds)} {stones}")
        can_clean_up = cleanup and "kgs-genmove_cleanup" in self._gtp.commands
        command = "kgs-genmove_cleanup" if can_clean_up else "genmove"
        answer = await self._gtp.ask(f"{command} {_COLOURS[colour]}", extra_seconds=clock.time)
        if answer.lower() == "resign":
            return None
        self._moves.append(go.Move(colour, parse_vertex(answer, rules.size)))
        return self._moves[-1].point

    async def dead_stones(self, position: go.Position) -> set[go.Point]:
        """Whole chains. An engine that cannot tell takes every stone for alive."""
        await self._follow(position)
        answer = await self._gtp.ask_if_known("final_status_list dead") or ""
        named = [parse_vertex(text, position.rules.size) for text in answer.split()]
        return {stone for point in named for stone in position.board.chain(point)}

    async def chat(self, kind: str, name: str, text: str) -> str | None:
        return await self._try(f"kgs-chat {kind} {name} {text}")

    async def game_over(self) -> None:
        self._rules = None
        await self._try("kgs-game_over")

    async def _try(self, command: str) -> str | None:
        """A command that the bot can do without, even if it is the engine's end."""
        try:
            return await self._gtp.ask_if_known(command)
        except EngineError as error:
            await self.restart(error)
            return None

    async def _follow(self, position: go.Position) -> None:
        """Play the moves that are new to the engine or, after an undo or another game, all of them."""
        rules, moves = position.rules, position.moves
        try:
            if rules != self._rules or moves[: len(self._moves)] != self._moves:
                await self._start(rules)
                await self._set_handicap(rules, moves)
            for move in moves[len(self._moves) :]:
                await self._play(move, rules.size)
        except CommandFailed as error:  # such as a suicide, which many engines do not know
            log.warning("%s; showing it the stones as they stand", error)
            await self._start(rules)
            for colour in go.PLAYERS:
                for point in position.board.points(colour):
                    await self._play(go.Move(colour, point), rules.size)
        self._moves = moves

    async def _start(self, rules: kgs.Rules) -> None:
        await self._gtp.ask(f"boardsize {rules.size}")
        await self._gtp.ask("clear_board")
        await self._gtp.ask_if_known(f"kgs-rules {kgs.Ruleset(rules.ruleset).name.lower()}")
        await self._gtp.ask(f"komi {rules.komi:g}")
        kgs_form, standard_form = _time_settings(rules)
        if await self._gtp.ask_if_known(f"kgs-time_settings {kgs_form}") is None:
            await self._gtp.ask_if_known(f"time_settings {standard_form}")
        self._rules, self._moves = rules, []

    async def _set_handicap(self, rules: kgs.Rules, moves: list[go.Move]) -> None:
        placed = moves[: go.free_handicap(rules)]
        stones = go.fixed_handicap(rules) or [move.point for move in placed]
        vertices = " ".join(vertex(point, rules.size) for point in stones)
        if len(stones) < 2 or await self._try(f"set_free_handicap {vertices}") is None:
            if self._rules is None:  # it had to be started again
                await self._start(rules)
            for point in stones:
                await self._play(go.Move(Colour.BLACK, point), rules.size)
        self._moves = placed

    async def _play(self, move: go.Move, size: int) -> None:
        await self._gtp.ask(f"play {_COLOURS[move.colour]} {vertex(move.point, size)}")


def _time_settings(rules: kgs.Rules) -> tuple[str, str]:
    """The arguments of `kgs-time_settings`, and the nearest for `time_settings`, which has no byo-yomi."""
    overtime = f"{rules.time} {rules.interval} {rules.count}"
    match rules.timesys:
        case Timesys.ABSOLUTE:
            return f"absolute {rules.time}", f"{rules.time} 0 0"
        case Timesys.BYO_YOMI:
            return f"byoyomi {overtime}", f"{rules.time} {rules.interval} 1"
        case Timesys.CANADIAN:
            return f"canadian {overtime}", overtime
    return "none", "0 1 0"
