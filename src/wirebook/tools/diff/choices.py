"""Compares what gives numbers a meaning: enums, sets and the cases of unions."""

from collections.abc import Iterator
from dataclasses import replace

from wirebook.layout.types import Case, Names, Union
from wirebook.tools.diff.changes import AtEnd, Finding, Impact, TypePair, became
from wirebook.tools.diff.leaves import compare_integers
from wirebook.tools.diff.pairing import pair_up
from wirebook.tools.diff.unfamiliar import compare_unfamiliar


def compare_names(old: Names, new: Names) -> Iterator[Finding]:
    if old.is_set != new.is_set:
        yield Finding(Impact.API, became("", old.source.tag, new.source.tag))
    before, after = (
        [(node, each.values[node.name]) for node in each.source.children("value")] for each in (old, new)
    )
    pairs = pair_up(before, after, lambda value: value[0].name, lambda value: value[1])
    show = hex if new.is_set else str
    for (old_node, old_number), (new_node, new_number) in pairs.both:
        if old_number != new_number:
            text = became("", show(old_number), show(new_number))
            yield Finding(Impact.WIRE, text, new_node.name, old_node, new_node)
        elif old_node.name != new_node.name:
            yield Finding(Impact.API, f"renamed from {old_node.name}", new_node.name, old_node, new_node)
    for node, number in pairs.removed:
        yield Finding(
            Impact.API, f"removed: {show(number)} is still read, without this name", node.name, old=node
        )
    for node, number in pairs.added:
        yield Finding(Impact.ADDITION, f"added, for {show(number)}", node.name, new=node)


def compare_unions(old: Union, new: Union, at_end: AtEnd) -> Iterator[Finding | TypePair]:
    old_tags = {tag for case in old.cases for tag in case.tags}
    if old.tag and new.tag:
        used = old.tag if old.default else replace(old.tag, minimum=min(old_tags), maximum=max(old_tags))
        for finding in compare_integers(used, new.tag):
            if finding.kind == Impact.WIRE:
                yield replace(finding, text=f"tag: {finding.text}")
    elif old.tag or new.tag:
        yield Finding(
            Impact.WIRE, "has a tag of its own now" if new.tag else "has no tag of its own any more"
        )
    pairs = pair_up(old.cases, new.cases, lambda case: case.struct.name, lambda case: case.tags[:1])
    for before, after in pairs.both:
        for finding in _compare_cases(before, after, old, old_tags):
            yield replace(
                finding, member=after.struct.name, old=before.struct.source, new=after.struct.source
            )
        yield from compare_unfamiliar(before, after)
        yield TypePair(before.struct, after.struct, at_end, after.struct.name)
    for case in pairs.removed:
        yield Finding(Impact.WIRE, f"removed (tag {_tags(case)})", case.struct.name, old=case.struct.source)
    for case in pairs.added:
        finding = _new_tags(f"added (tag {_tags(case)})", set(case.tags), old, old_tags)
        yield replace(finding, member=case.struct.name, new=case.struct.source)


def _compare_cases(old: Case, new: Case, union: Union, old_tags: set[int]) -> Iterator[Finding]:
    if old.struct.name != new.struct.name:
        yield Finding(Impact.API, f"renamed from {old.struct.name}")
    text = became("tag", _tags(old), _tags(new))
    writes_another = union.tag and new.tags and new.tags[0] not in old.tags
    if not set(old.tags) <= set(new.tags) or writes_another or bool(old.tags) != bool(new.tags):
        yield Finding(Impact.WIRE, text)
    elif more := set(new.tags) - set(old.tags):
        yield _new_tags(text, more, union, old_tags)
    elif union.tag and old.tags[:1] != new.tags[:1]:
        yield Finding(Impact.ADDITION, f"{text} (each side reads both)")


def _new_tags(text: str, tags: set[int], old: Union, old_tags: set[int]) -> Finding:
    if old.default and tags - old_tags:
        return Finding(Impact.WIRE, f"{text}, which the default case {old.default.struct.name} read before")
    return Finding(Impact.ADDITION, text, widens=True)


def _tags(case: Case) -> str:
    return ", ".join(map(str, case.tags)) or "default"
