"""A game tree as an SGF file (FF[4])."""

from collections import defaultdict
from dataclasses import dataclass, field
from operator import attrgetter
from string import ascii_letters

from sgfmill import sgf_grammar

from wirebook.protocols import kgs
from wirebook.protocols.kgs import Timesys, tree_record

from .board import PASS
from .clock import Reading
from .node import Node
from .result import Result, rank_name
from .rules import free_handicap, rule_set
from .tree import Tree

_MARKS = {
    tree_record.Circle: "CR",
    tree_record.Triangle: "TR",
    tree_record.Square: "SQ",
}
_SETUP = {"AB", "AW", "AE"}
_ANNOTATIONS = {"C", "LB", *_MARKS.values()}
_GAME_INFO = {
    tree_record.GameName: "GN",
    tree_record.Date: "DT",
    tree_record.Copyright: "CP",
}

Properties = dict[str, list[bytes]]


@dataclass
class _SgfNode:
    properties: Properties
    children: "list[_SgfNode]" = field(default_factory=list)


def to_sgf(tree: Tree, *, ends_at_current: bool = False) -> bytes:
    """The main line is the game as it was played, so moves that were taken back or tried out are variations.

    Play ended on the node that holds the result. If none does, the main line leads through the current
    node, or with `ends_at_current` ends there. sgfmill does the quoting and the nesting. Its `Sgf_game` is
    no use here: it stops at 26x26.
    """
    result_at = next((n for n, node in enumerate(tree.nodes) if node.find(tree_record.Result)), None)
    # A result in the root is an SGF file's, whose main line is that of the first children.
    end = tree.current if ends_at_current or result_at is None else result_at
    main_line = set(tree.line(end))
    nodes = [_SgfNode(_node_properties(node, tree.rules)) for node in tree.nodes]
    for number, node in enumerate(tree.nodes):
        children = sorted(node.children, key=lambda child: child not in main_line)
        nodes[number].children = [nodes[child] for child in children]
    if (ends_at_current or result_at) and nodes[end].children:
        nodes[end].children.insert(0, _SgfNode({}))
    for sgf_node in nodes:
        _separate_setup(sgf_node)
    root = nodes[0]
    _set_up_handicap(root, free_handicap(tree.rules))
    root.properties |= _root_properties(tree, end)
    game = sgf_grammar.make_coarse_game_tree(root, attrgetter("children"), attrgetter("properties"))
    return bytes(sgf_grammar.serialise_game_tree(game))


def _separate_setup(node: _SgfNode) -> None:
    """SGF forbids set-up and a move in one node, so `;AB[aa]W[bb]` becomes `;AB[aa];W[bb]`."""
    if node.properties.keys() & _SETUP and node.properties.keys() & {"B", "W"}:
        setup = {name: node.properties.pop(name) for name in node.properties.keys() & _SETUP}
        node.properties, node.children = setup, [_SgfNode(node.properties, node.children)]


def _set_up_handicap(root: _SgfNode, stones: int) -> None:
    """A free handicap is played as moves, but SGF wants it in the root: `;B[cc];B[gg]` is `AB[cc][gg]`."""
    if root.properties.keys() & _SETUP:
        return
    for _ in range(stones):
        if not root.children or not any(root.children[0].properties.get("B", ())):
            return
        placed, *others = root.children
        stone = placed.properties["B"]
        root.properties["AB"] = root.properties.get("AB", []) + stone
        root.children = placed.children or [_SgfNode({})] * bool(others)
        if others:  # they start from the board without this stone
            root.children.append(_SgfNode({"AE": stone}, others))
        for name, values in placed.properties.items():
            if name in _ANNOTATIONS:
                both = root.properties.get(name, []) + values
                root.properties[name] = [b"".join(both)] if name == "C" else list(dict.fromkeys(both))


def _root_properties(tree: Tree, end: int) -> Properties:
    rules = tree.rules
    values = {"FF": "4", "GM": "1", "CA": "UTF-8", "SZ": str(rules.size), "KM": f"{rules.komi:g}"}
    values["RU"] = rule_set(rules.ruleset).sgf_name
    if rules.handicap >= 2:
        values["HA"] = str(rules.handicap)
    if rules.timesys != Timesys.NONE:
        values["TM"] = str(rules.time)
    if rules.timesys == Timesys.BYO_YOMI:
        values["OT"] = f"{rules.count}x{rules.interval} byo-yomi"
    if rules.timesys == Timesys.CANADIAN:
        values["OT"] = f"{rules.count}/{rules.interval} Canadian"
    for node in tree.nodes:  # SGF wants facts about the game in one node, wherever the tree has them
        for record in node.properties.values():
            match record:
                case tree_record.PlayerName(colour=colour, name=name):
                    values["P" + "BW"[colour]] = name
                case tree_record.PlayerRank(colour=colour, rank=rank):
                    values["BW"[colour] + "R"] = rank_name(rank)
                case tree_record.GameName() | tree_record.Date() | tree_record.Copyright():
                    values[_GAME_INFO[type(record)]] = record.text
                case tree_record.Result(outcome=outcome):
                    is_cycle = outcome == kgs.Outcome.DRAW and tree.replay(end).endless
                    void = is_cycle or outcome in (kgs.Outcome.UNKNOWN, kgs.Outcome.ADJOURNED)
                    values["RE"] = "Void" if void else str(Result(outcome))
    return {name: [_text(value)] for name, value in values.items()}


def _node_properties(node: Node, rules: kgs.Rules) -> Properties:
    found: Properties = defaultdict(list)
    for record in node.properties.values():
        match record:
            case tree_record.Move(colour=colour, x=x, y=y):
                found["BW"[colour]].append(b"" if (x, y) == PASS else _point(x, y))
            case tree_record.SetStone(colour=colour, x=x, y=y):
                found["A" + "BWE"[colour]].append(_point(x, y))
            case tree_record.Territory(colour=colour, x=x, y=y):
                found["T" + "BW"[colour]].append(_point(x, y))
            case tree_record.Circle() | tree_record.Triangle() | tree_record.Square():
                found[_MARKS[type(record)]].append(_point(record.x, record.y))
            case tree_record.Label(x=x, y=y, text=text):
                found["LB"].append(sgf_grammar.compose(_point(x, y), _text(text).replace(b":", b"\\:")))
            case tree_record.MoveNumber(text=text) if text.isascii() and text.isdigit():
                found["MN"].append(_text(text))
            case tree_record.Clock(colour=colour, count=count, time=time):
                seconds, overtime = Reading(time, count).face(rules)
                found["BW"[colour] + "L"].append(_text(f"{seconds:.3f}"))
                if overtime:
                    found["O" + "BW"[colour]].append(_text(str(overtime)))
    if node.comment:
        found["C"].append(_text(node.comment))
    return dict(found)


def _point(x: int, y: int) -> bytes:
    return (ascii_letters[x] + ascii_letters[y]).encode()


def _text(text: str) -> bytes:
    return bytes(sgf_grammar.escape_text(text.encode()))
