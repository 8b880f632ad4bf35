import random
import re

import pytest
from sgfmill import sgf

from tests.games.kgs.gnugo import assert_same_position, referee
from wirebook.games.kgs import go
from wirebook.protocols import kgs
from wirebook.protocols.kgs import Ruleset, Timesys
from wirebook.protocols.kgs import tree_record as record


def test_a_small_game_in_full():
    rules = go.make_rules(9, handicap=2, timesys=Timesys.BYO_YOMI, time=60, interval=10, count=3)
    tree = go.Tree(go.opening(rules, kgs.User(name="ann", rank=28), kgs.User(name="bob")))
    tree.apply(tree.move_records((0, 1), go.Reading(85.5, 3)))
    tree.apply([record.SetCurrent(node=0)])
    tree.apply([*tree.move_records((4, 4), go.Reading(20, 2)), record.Triangle(x=2, y=6)])
    tree.apply([*tree.move_records(go.PASS), record.Result(outcome=-16385)])
    assert go.to_sgf(tree).replace(b"\n", b"") == (
        b"(;FF[4]AB[cg][gc]BR[3k]CA[UTF-8]GM[1]HA[2]KM[0.5]OT[3x10 byo-yomi]PB[ann]PW[bob]RE[W+Resign]"
        b"RU[Japanese]SZ[9]TM[60](;OW[2]TR[cg]W[ee]WL[10.000];B[])(;W[ab]WL[55.500]))"
    )


def test_text_stays_text():
    text = "a];B[aa]) \\ b:c 囲碁 \\"
    tree = go.Tree(go.opening(go.make_rules(9)))
    tree.apply(
        [
            record.Comment(text=text + "\nmore"),
            record.Label(x=0, y=8, text=text),
            record.PlayerName(colour=0, name=text),
            record.MoveNumber(text=text),
        ]
    )
    [root] = sgf.Sgf_game.from_bytes(go.to_sgf(tree)).get_main_sequence()
    assert (root.get("C"), root.get("LB"), root.get("PB")) == (text + "\nmore", [((0, 0), text)], text)
    assert not root.has_property("B")


def test_boards_past_26_lines_use_capital_letters():
    tree = go.Tree(go.opening(go.make_rules(38)))
    tree.apply(tree.move_records((26, 37)))
    assert b";B[AL]" in go.to_sgf(tree)


@pytest.mark.parametrize("ruleset", [Ruleset.JAPANESE, Ruleset.CHINESE])
@pytest.mark.parametrize("handicap", [0, 3])
def test_gnugo_replays_it_to_the_same_position(ruleset, handicap, tmp_path):
    chance, tree = random.Random(handicap), go.Tree(go.opening(go.make_rules(9, ruleset, handicap=handicap)))
    for number in range(1, 150):
        move = chance.choice(tree.position.legal_moves() or [go.PASS])
        tree.apply(tree.move_records(move) if number % 20 else [record.SetCurrent(node=tree.line()[-2])])
    (tmp_path / "game.sgf").write_bytes(go.to_sgf(tree))
    with referee() as ask:
        ask(f"loadsgf {tmp_path / 'game.sgf'}")
        assert_same_position(ask, tree.position)


def moves_of(tree, **options):
    """The file without the facts of the game."""
    return re.sub(rb"\n|(FF|CA|GM|HA|KM|RU|SZ|RE)\[.*?\]", b"", go.to_sgf(tree, **options)).decode()


def play(tree, *points):
    for point in points:
        tree.apply(tree.move_records(point))


def test_the_played_line_stays_the_main_line_wherever_a_review_stands():
    tree = go.Tree(go.opening(go.make_rules(9)))
    play(tree, (0, 0), (1, 1), (2, 2))
    tree.apply([record.Result(outcome=kgs.Outcome.BLACK_BY_RESIGNATION)])
    play(tree, (3, 3))
    tree.apply([record.SetCurrent(node=1)])
    play(tree, (4, 4))
    assert moves_of(tree) == "(;;B[aa](;W[bb];B[cc](;)(;W[dd]))(;W[ee]))"


def test_a_free_handicap_is_set_up_in_the_root():
    tree = go.Tree(go.opening(go.make_rules(9, Ruleset.CHINESE, handicap=2)))
    play(tree, (2, 2), (0, 0))
    tree.apply([record.SetCurrent(node=1), record.Comment(text="hello")])
    play(tree, (6, 6), (4, 4))
    assert moves_of(tree) == "(;AB[cc][gg]C[hello](;W[ee])(;AE[gg];B[aa]))"


def test_set_up_and_a_move_get_a_node_each():
    tree = go.Tree(go.opening(go.make_rules(9)))
    play(tree, (0, 0))
    tree.apply([record.SetStone(colour=1, x=5, y=5), record.Comment(text="both")])
    play(tree, (1, 1))
    assert moves_of(tree) == "(;;AW[ff];B[aa]C[both];W[bb])"


@pytest.mark.parametrize(("outcome", "text"), [(kgs.Outcome.UNKNOWN, "Void"), (kgs.Outcome.DRAW, "Draw")])
def test_a_game_without_a_winner(outcome, text):
    tree = go.Tree([*go.opening(go.make_rules(9)), record.Result(outcome=outcome)])
    assert f"RE[{text}]".encode() in go.to_sgf(tree)
