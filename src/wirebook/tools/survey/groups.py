"""Gathers like frames in bounded memory."""

import random
from collections import Counter
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from wirebook.runtime.errors import DecodeError, counted
from wirebook.runtime.message import Message, Unknown
from wirebook.runtime.typed_text import printable
from wirebook.tools.capture.flows import Flow
from wirebook.tools.survey.patterns import Observation, Order, Pattern, find_patterns
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.tools.traffic.secrecy import Secrecy
from wirebook.tools.traffic.values import holds, is_unknown, unknown_members

MAX_GROUPS = 512
MAX_SAMPLES = 500
MAX_OFFSETS = 256
MAX_LISTED_LENGTHS = 4

_EXAMPLES, _EXAMPLE_SIZE = 3, 24


class Group:
    def __init__(self, title: str, noun: str) -> None:
        self.title, self._noun = title, noun
        self.count = self.hidden = 0
        self._lengths: Counter[int] = Counter()
        self._samples: list[Observation] = []
        self._unusual: list[Observation] = []
        self._ones = self._zeros = 0  # the bits that have been seen set, and clear
        self._latest: WeakKeyDictionary[Flow, bytes] = WeakKeyDictionary()
        self._random = random.Random(0)

    def add(self, flow: Flow, data: bytes, is_hidden: bool = False) -> None:
        self.count += 1
        size = len(data)
        self._lengths[size] += 1
        if len(self._lengths) > MAX_LISTED_LENGTHS + 1:
            del self._lengths[sorted(self._lengths)[1]]  # only the range will be shown
        if is_hidden:
            self.hidden += 1
            return
        sample = Observation(data[:MAX_OFFSETS], size, self._latest.get(flow))
        self._latest[flow] = sample.data
        bits = int.from_bytes(sample.data, "little")
        seen = self._ones | bits, self._zeros | bits ^ (1 << 8 * len(sample.data)) - 1
        if seen != (self._ones, self._zeros):
            # Never left to chance, so that "constant" holds for every frame and not only for the sample.
            self._ones, self._zeros = seen
            self._unusual.append(sample)
        elif len(self._samples) < MAX_SAMPLES:
            self._samples.append(sample)
        elif (index := self._random.randrange(self.count)) < MAX_SAMPLES:
            self._samples[index] = sample

    def heading(self) -> str:
        return f"{printable(self.title)}: {counted(self.count, self._noun)} of {self._sizes()}"

    def patterns(self, order: Order) -> list[Pattern]:
        samples = self._unusual + self._samples
        return find_patterns(samples, order) if any(sample.data for sample in samples) else []

    def lines(self, order: Order) -> Iterator[str]:
        samples = self._unusual + self._samples
        yield self.heading()
        if self.hidden:
            yield f"  {self.hidden} may hold a secret: use --show-secrets to look into them"
        if not any(sample.data for sample in samples):
            return
        if len(samples) < self.count - self.hidden:
            yield f"  from a sample of {len(samples)}"
        for pattern in self.patterns(order):
            offsets = str(pattern.start) + f"–{pattern.stop - 1}" * (pattern.stop - pattern.start > 1)
            yield f"  {offsets:<8} {pattern.kind:<19} {pattern.detail}"
        if max(self._lengths) > MAX_OFFSETS:
            yield f"  {f'{MAX_OFFSETS}–':<8} not surveyed"
        for data in list(dict.fromkeys(sample.data for sample in samples))[:_EXAMPLES]:
            yield f"  {'e.g.':<8} {data[:_EXAMPLE_SIZE].hex(' ')}{' …' * (len(data) > _EXAMPLE_SIZE)}"

    def _sizes(self) -> str:
        lengths = sorted(self._lengths)
        if len(lengths) == 1:
            return counted(lengths[0])
        if len(lengths) <= MAX_LISTED_LENGTHS:
            return ", ".join(f"{length} (×{self._lengths[length]})" for length in lengths) + " bytes"
        return f"{lengths[0]} to {lengths[-1]} bytes"


class Survey:
    """Unknown and failed frames by id, with offsets from the body's start, and `unknown` members by path."""

    def __init__(self, secrecy: Secrecy) -> None:
        anatomy = secrecy.anatomy
        self._anatomy, self._secrecy = anatomy, secrecy
        self._unfinished = {cls: m for cls, m in anatomy.messages.items() if holds(m.values, is_unknown)}
        self.groups: dict[str, Group] = {}
        self.order: Order = "little" if anatomy.layout.little else "big"
        self._left_out = 0

    def add(self, observed: ObservedFrame) -> list[str]:
        """Gives the title of the frame's group, or of each of its `unknown` members' groups."""
        message, flow = observed.message, observed.flow
        if not flow or not (isinstance(message, Unknown | DecodeError) or type(message) in self._unfinished):
            return []
        is_hidden = self._secrecy.visible(observed) is not None
        if isinstance(message, Message) and (layout := self._unfinished.get(type(message))):
            values = self._anatomy.codec.to_json(message, hide_secrets=self._secrecy.hides)["fields"]
            return [
                self._add(f"{layout.origin} {layout.name}.{path}", "value", flow, data, is_hidden)
                for path, data in unknown_members(layout.values, values)
            ]
        title: str = observed.origin + (f" in phase {observed.phase}" if observed.phase else "")
        body = self._anatomy.body(observed)
        if (id := self._secrecy.id(observed)) is not None:
            title += f" id {self._anatomy.id_text(observed, id)}"
        if isinstance(message, DecodeError):
            is_named = id is not None and message.message_name and not message.attempts
            title += f", which does not fit {message.message_name}" if is_named else ", which fits no message"
        return [self._add(title, "frame", flow, body, is_hidden)]

    def add_segment(self, observed: ObservedFrame) -> None:
        """Bytes as they were sent, before anything is known of frames."""
        if flow := observed.flow:
            noun = "segment" if flow.transport == "tcp" else "datagram"
            self._add(observed.origin, noun, flow, observed.frame, self._secrecy.hides)

    def lines(self) -> Iterator[str]:
        for index, group in enumerate(
            sorted(self.groups.values(), key=lambda group: (-group.count, group.title))
        ):
            yield from [""] * (index > 0)
            yield from group.lines(self.order)
        if self._left_out:
            yield f"\n{counted(self._left_out, 'frame')} past the first {MAX_GROUPS} groups: is the id right?"

    def _add(self, title: str, noun: str, flow: Flow, data: bytes, is_hidden: bool) -> str:
        if title not in self.groups and len(self.groups) < MAX_GROUPS:
            self.groups[title] = Group(title, noun)
        if group := self.groups.get(title):
            group.add(flow, data, is_hidden)
        else:
            self._left_out += 1
        return title
