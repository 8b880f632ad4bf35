"""The JSON form of a whole message: its origin, name and id around its fields."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from wirebook.runtime.engine import program
from wirebook.runtime.engine.outlines import Outlines
from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.errors import EncodeError
from wirebook.runtime.kinds import Kind
from wirebook.runtime.limits import MAX_DEPTH
from wirebook.runtime.message import ORIGINS, Message, Origin, Unknown
from wirebook.runtime.shapes import HIDDEN, Binary, Nested, Records, Walk, integer_from_json, json_integer
from wirebook.runtime.typed_text import did_you_mean

_BESIDE_FIELDS = {"origin", "message", "id", "phase", "remembered"}


class JsonForm:
    def __init__(self, kinds: Sequence[Kind], records: Records, is_native: bool) -> None:
        self._records = records
        self._by_class = {kind.cls: (kind, Nested(kind.cls)) for kind in reversed(kinds)}
        self._by_name: dict[str, list[Kind]] = {}
        for kind in kinds:
            self._by_name.setdefault(kind.name, []).append(kind)
        self._known_by_phase = {
            kind.cls
            for kind in kinds
            if any(
                each.origin == kind.origin and each.phases != kind.phases for each in self._by_name[kind.name]
            )
        }
        walks = Walk(records, False), Walk(records, True)
        self.writers: list[Callable[[Message], dict[str, Any]]] = [
            partial(self._write, walk=each) for each in walks
        ]
        """One that shows secrets, and one that hides them."""
        if is_native:
            forms = ((kind, self._form(kind, kind.id)) for kind, _ in self._by_class.values())
            natively = partial(program.machine.json_form, Outlines(records).of_messages(forms, self._write))
            self.writers = [partial(natively, walks[0], None), partial(natively, walks[1], HIDDEN)]

    def _write(self, message: Message, walk: Walk) -> dict[str, Any]:
        if isinstance(message, Unknown):
            line = {"origin": message.origin, "message": "unknown", "id": json_integer(message.id)}
            return line | {"frame": message.frame.hex()} | ({"phase": message.phase} if message.phase else {})
        kind, shape = self._by_class[type(message)]
        form = self._form(kind, getattr(message, kind.id_field) if kind.id_field else kind.id)
        form["fields"] = shape.to_json(message, walk)
        return form

    def _form(self, kind: Kind, id: int | None) -> dict[str, Any]:
        form = {
            "origin": kind.origin,
            "message": kind.name,
            "id": None if id is None else json_integer(id),
            "fields": None,
        }
        return form | {"phase": kind.phases[0]} if kind.cls in self._known_by_phase else form

    def read(self, line: object, origin: Origin | None) -> Any:
        if not isinstance(line, dict) or not isinstance(name := line.get("message"), str):
            raise EncodeError(
                'expected an object such as {"origin": "client", "message": NAME, "fields": {}}'
            )
        origin = _origin(line, origin)
        try:
            id = None if line.get("id") is None else integer_from_json(line["id"])
        except EncodeError as error:
            raise error.inside("id") from None
        if name == "unknown" and "frame" in line and "fields" not in line:
            return self._unknown(line, origin, id)
        kind = self._kind(name, origin, id, line.get("phase"))
        try:
            if "fields" not in line and (stray := line.keys() - _BESIDE_FIELDS):
                raise EncodeError(f'members go inside "fields", and {min(stray)!r:.40} stands outside')
            message = Nested(kind.cls).from_json(line.get("fields", {}), Walk(self._records))
            if kind.id_field and id not in (None, getattr(message, kind.id_field)):
                raise EncodeError(f'differs from the line\'s "id", {id}', kind.id_field)
        except EncodeError as error:
            error.message_name = name
            raise
        except RecursionError:  # before our own limit, if the caller's stack was deep already
            raise EncodeError(ErrorCode.TOO_DEEP, "", (MAX_DEPTH,)) from None
        return message

    def _kind(self, name: str, origin: Origin | None, id: int | None, phase: object) -> Kind:
        if name not in self._by_name:
            raise EncodeError(f"there is no message {name!r:.40}; {did_you_mean(name, self._by_name)}")
        named = [kind for kind in self._by_name[name] if origin in (None, kind.origin)]
        if not named:
            raise EncodeError(f"the {origin} does not send {name}")
        named = list({kind.cls: kind for kind in named}.values())
        if len({kind.origin for kind in named}) > 1:
            raise EncodeError(f'both sides send {name}: give its "origin"')
        fitting = [kind for kind in named if id is None or kind.claims(id)]
        if fitting[1:]:
            fitting = [kind for kind in fitting if phase in kind.phases] or fitting
        if len({kind.phases for kind in fitting}) > 1:
            phases = " or ".join(dict.fromkeys(str(each) for kind in fitting for each in kind.phases))
            raise EncodeError(f'the "phase" of {name} must be {phases}')
        if len(fitting) != 1:
            ids = " or ".join(str(kind.id) for kind in named)
            raise EncodeError(f'the "id" of {name} must be {ids}')
        return fitting[0]

    def _unknown(self, line: dict[str, Any], origin: Origin | None, id: int | None) -> Unknown:
        phase = line.get("phase")
        if origin is None or id is None or not isinstance(phase, str | None):
            raise EncodeError('an unknown message needs its "origin", "id" and "frame"')
        try:
            return Unknown(origin, id, Binary().from_json(line["frame"], Walk(self._records)), phase)
        except EncodeError as error:
            raise error.inside("frame") from None


def _origin(line: dict[str, Any], expected: Origin | None) -> Origin | None:
    if line.get("origin") is None:
        return expected
    allowed = (expected,) if expected else ORIGINS
    for origin in allowed:
        if str(line["origin"]).strip().lower() == origin:
            return origin
    raise EncodeError(f"must be {' or '.join(allowed)}", "origin")
