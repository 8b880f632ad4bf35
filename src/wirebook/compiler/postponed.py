"""Plans, prints and compiles a message's Python functions only when they are first called.

A program meets few of the messages of a large description, and where the native engine reads and writes
those, Python's functions serve only to word errors.
"""

import threading
from collections.abc import Callable, Iterable
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any, TypeAlias

from wirebook.compiler.garbage import collector_paused
from wirebook.compiler.running import pieces_of, run_pieces

if TYPE_CHECKING:
    from wirebook.plan.protocol import Plan
    from wirebook.planning.planner import Planner

Function: TypeAlias = Callable[..., Any]
Outline: TypeAlias = "Callable[[], tuple[Planner, Plan]]"
"""Gives the plan that a module was printed from, or one like it, and the planner that can complete it."""


def run_postponing(pieces: Iterable[CodeType], name: str, outline: Outline, **given: object) -> ModuleType:
    """Runs a module in which `_postponed(n)` stands for the function of `plan.postponed[n]`."""
    lock = threading.Lock()
    makers: list[_Maker] = []  # One that an exception interrupts is not put back: its state is half changed.

    def postponed(number: int) -> Function:
        function: Function | None = None

        def stand_in(*arguments: Any) -> Any:
            nonlocal function
            if function is None:
                with lock, collector_paused():
                    maker = makers.pop() if makers else _Maker(module, *outline())
                    function = maker.make(number)
                    makers.append(maker)
            return function(*arguments)

        return stand_in

    module = run_pieces(pieces, name, _postponed=postponed, **given)
    return module


class _Maker:
    def __init__(self, module: ModuleType, planner: "Planner", plan: "Plan") -> None:
        from wirebook.generate.python.module import Supplements

        self._planner, self._postponed, self._supplements = planner, plan.postponed, Supplements(plan)
        self._globals = dict(vars(module))  # A copy, since supplements name their constants afresh.

    def make(self, number: int) -> Function:
        procedure = self._postponed[number]
        for code in pieces_of(self._supplements.source(self._planner.define([procedure]))):
            exec(code, self._globals)
        function: Function = self._globals[self._supplements.name(procedure)]
        return function
