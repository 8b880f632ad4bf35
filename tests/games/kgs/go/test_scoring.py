import random

import pytest

from tests.games.kgs.gnugo import NAMES, drawn, played, point, points, referee
from tests.games.kgs.selfplay import self_play
from wirebook.games.kgs import go
from wirebook.protocols.kgs import Colour, Ruleset, tree_record

AREA_RULES = [Ruleset.CHINESE, Ruleset.AGA, Ruleset.NEW_ZEALAND]

PLAIN = """
    . . X . O . .
    . o X . O . .
    . . X O O x .
    . . X O . x .
    . . X O . . .
    . . X O . . .
    . . X O . . .
"""  # Black: 7 stones round 14 points. White: 8 stones round 18. Two points are neutral.


def totals(diagram, ruleset, **terms):
    score = go.count(*drawn(diagram, ruleset, **{"komi": 0} | terms))
    return score.black.total, score.white.total


def test_japanese_rules_count_territory_and_dead_stones():
    assert totals(PLAIN, Ruleset.JAPANESE, komi=6.5) == (14 + 1, 18 + 2 + 6.5)


@pytest.mark.parametrize("ruleset", AREA_RULES)
def test_the_others_count_area(ruleset):
    assert totals(PLAIN, ruleset, komi=7) == (14 + 7, 18 + 8 + 7)


@pytest.mark.parametrize(("ruleset", "for_four"), [*zip(Ruleset, [0, 4, 3, 0], strict=True)])
def test_what_white_gets_for_a_handicap(ruleset, for_four):
    even, one, four = (totals(PLAIN, ruleset, handicap=handicap)[1] for handicap in (0, 1, 4))
    assert (one - even, four - even) == (0, for_four)


@pytest.mark.parametrize(("ruleset", "black"), [(Ruleset.JAPANESE, 23 + 1), (Ruleset.CHINESE, 25)])
def test_prisoners_count_under_japanese_rules_alone(ruleset, black):
    assert go.count(played(go.make_rules(5, ruleset), "A2 A1 B1")).black.total == black


def test_an_unmarked_stone_spoils_the_territory_that_it_stands_in():
    position, _ = drawn(PLAIN, Ruleset.JAPANESE, komi=0)
    score = go.count(position, [(1, 1), (0, 0), (200, 3)])
    assert (score.dead, score.lead) == ({(1, 1)}, 15)


def test_an_empty_board_is_nobodys():
    assert go.count(go.Position(go.make_rules(2))).lead == -6.5


SEKI_WITH_EYES = """
    . X . O . O X . .
    X X X O O O X . .
    O O O X X X X . .
    . . O X . . . . .
    . . O X . . . . .
    . . O X . . . . .
    . . O X . . . . .
    . . O . X . . . .
    . . O . X . . . .
"""


def test_eyes_in_seki_are_no_territory_under_japanese_rules():
    score = go.count(*drawn(SEKI_WITH_EYES, Ruleset.JAPANESE))
    assert (len(score.black.territory), len(score.white.territory)) == (34, 12)
    assert not {(0, 0), (2, 0), (4, 0)} & (score.black.territory | score.white.territory)


@pytest.mark.parametrize("ruleset", AREA_RULES)
def test_eyes_in_seki_count_as_area_and_shared_liberties_do_not(ruleset):
    assert totals(SEKI_WITH_EYES, ruleset) == (34 + 1 + 16, 12 + 1 + 14)


SEKI_WITHOUT_EYES = """
    X . O X . . .
    X . O X . . .
    X X O X . . .
    O O X X . . .
    . O X . . . .
    . O X . . . .
    . O X . . . .
"""


@pytest.mark.parametrize(("ruleset", "expected"), [(Ruleset.JAPANESE, (24, 3)), (Ruleset.CHINESE, (36, 11))])
def test_seki_without_eyes(ruleset, expected):
    assert totals(SEKI_WITHOUT_EYES, ruleset) == expected


def test_a_false_eye_does_not_lift_a_group_out_of_seki():
    diagram = """
        . X . O . O . O X
        X X X O O O O X X
        O O O X X X X X .
        . . O X . . . . .
        . . O X . . . . .
        . . O X . . . . .
        . . O X . . . . .
        . . O X . . . . .
        . . O X . . . . .
    """
    assert go.count(*drawn(diagram, Ruleset.JAPANESE)).white.territory.isdisjoint({(4, 0), (6, 0)})


@pytest.mark.parametrize("transposed", [False, True])
def test_a_group_in_seki_has_no_way_out_through_a_bamboo_joint(transposed):
    diagram = """
        . X . X X X X X O . O .
        X X X X X X X X O O O O
        O O O X X O O O X X X X
        O . O . . O . O . X . X
        O O O X X O O O X X X X
        . O X X X X X X O O O O
        O O X . . . . X O . . .
        X X X . . . . X O . . .
        . . . . . . . X O . . .
        . . . . . . . X O . . .
        . . . . . . . X O . . .
        . . . . . . . X O . . .
    """
    rows, eyes = [row.split() for row in diagram.strip().splitlines()], [(10, 3), (6, 3)]
    if transposed:
        rows, eyes = zip(*rows, strict=True), [(y, x) for x, y in eyes]
    score = go.count(*drawn("\n".join(map(" ".join, rows)), Ruleset.JAPANESE))
    assert [score.black.seki, score.white.seki] == [{eye} for eye in eyes]


def test_a_large_eye_in_seki_is_one_eye_once_its_vital_point_is_taken():
    diagram = """
        X X o X X . O O x O O
        X o o o X O O x x x O
        X . o X X O O O x . O
        X X X X X O O O O O O
        O O O O O X X X X X X
        . . . . O X . . . . .
        . . . . O X . . . . .
        . . . . O X . . . . .
        . . . . O X . . . . .
        . . . . O X . . . . .
        . . . . O X . . . . .
    """
    score = go.count(*drawn(diagram, Ruleset.JAPANESE))
    assert (len(score.black.territory), len(score.white.territory)) == (30, 24)


def test_six_points_in_a_block_are_territory_though_a_dead_stone_lies_in_them():
    diagram = """
        X X X X X O .
        X . o . X O .
        X . . . X O .
        X X X X X O .
        O O O O O O .
        . . . . . . .
        . . . . . . .
    """
    assert len(go.count(*drawn(diagram, Ruleset.JAPANESE)).black.territory) == 6


def test_small_living_groups_keep_their_eyes_though_neutral_points_are_unfilled():
    diagram = """
        . X . X . O .
        X X X X . O .
        . . . . . O .
        O O O O O O .
        . . . O . . O
        X X X X . O .
        . . . X . O .
    """
    assert go.count(*drawn(diagram, Ruleset.JAPANESE)).black.territory == points("A7 C7 A1 B1 C1", 7)


def test_a_group_lives_though_one_eye_is_all_that_joins_its_chains():
    diagram = """
        . . O O O O O . .
        . . O X X X O . .
        . . O X . X O . .
        . O O X X X O . .
        . O X . . X O . .
        . O X X X O O . .
        . O O O O O . . .
        . . . . . . . . .
        . . . . . . . . .
    """
    assert totals(diagram, Ruleset.JAPANESE)[0] == 3


@pytest.mark.parametrize(
    ("moves", "dead", "lead"),
    [
        (
            "G7 D7 C3 C5 E4 G3 B4 E2 D2 B5 F2 F5 H5 G2 F1 J2 E7 D8 E5 H1 E8 B7 D9 C9 E9 B8 F4 D6 A4 G4 G5 H4"
            " J4 J3 J5 F3 E3 E6 F6 D4 A5 A6 C4 D5 E1 D3 G1",
            "",
            9.5,
        ),
        (
            "G6 D7 C3 G3 D5 C6 C5 F6 H7 F5 F8 E3 D6 B6 B5 C8 F7 A5 A4 A6 B3 D2 H4 H3 G5 E4 J3 J2 J4 G4 J6 H2"
            " C2 E8 E9 D9 F9 E7 E6 D1 E5 F4 D4 A2 A3 C1 B1 D3",
            "A2",
            -7.5,
        ),
    ],
)
def test_ordinary_games_have_no_seki(moves, dead, lead):
    assert go.count(played(go.make_rules(9), moves), points(dead, 9)).lead == lead


DEAD_IN_SEKI = """
    . o X . O . O X .
    X X X O O O O X .
    O O O X X X X X .
    . . O X . . . . .
    . . O X . . . . .
    . . O X . . . . .
    . . O X . . . . .
    . . O X . . . . .
    . . O X . . . . .
"""


def test_a_dead_stone_in_a_sekis_eye_is_no_prisoner():
    score = go.count(*drawn(DEAD_IN_SEKI, Ruleset.JAPANESE, komi=0))
    assert (score.black.total, score.black.seki, score.white.seki) == (33, {(0, 0), (1, 0)}, {(5, 0)})


def test_four_dead_stones_that_leave_a_living_shape_are_two_eyes():
    diagram = """
        o o o o . X . O .
        X X X X X X O O O
        O O O O O O X X X
        . . . . . O X . .
        . . . . . O X . .
        . . . . . O X . .
        . . . . . O X . .
        . . . . . O X . .
        . . . . . O X . .
    """
    black = go.count(*drawn(diagram, Ruleset.JAPANESE)).black
    assert (len(black.territory), black.prisoners, black.seki) == (5 + 12, 4, set())


FALSE_EYES = """
    X . X . X o . X .
    O X O X X X X X X
    O O O O O O O O .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
"""


def test_a_false_eye_is_no_territory_under_japanese_rules_alone():
    black = go.count(*drawn(FALSE_EYES, Ruleset.JAPANESE)).black
    assert (black.false_eyes, black.territory) == (points("B9 D9", 9), points("F9 G9 J9", 9))
    assert len(go.count(*drawn(FALSE_EYES, Ruleset.CHINESE)).black.territory) == 5


def test_labels_say_why_points_are_left_out_and_go_when_they_count():
    position, dead = drawn(DEAD_IN_SEKI, Ruleset.JAPANESE)
    tree = go.Tree(go.opening(position.rules))

    def labels(dead):
        tree.apply(tree.score_records(go.count(position, dead)))
        return {(label.x, label.y): label.text for label in tree.nodes[0].find(tree_record.Label)}

    assert labels(dead) == dict.fromkeys(points("A9 B9 F9", 9), "seki")
    assert labels(dead | set(position.board.chain((4, 0)))) == {}


def test_marks_on_the_largest_board_are_counted_whatever_they_are():
    chance, board = random.Random(1), go.Board(38)
    for spot in board.points(Colour.NONE):
        board = board.with_stone(chance.choice([0, 0, 0, 1, 1, 2]), spot)
    dead = chance.sample(board.points(Colour.WHITE), 400)
    black = go.count(go.Position(go.make_rules(38), board), dead).black
    assert black.territory.isdisjoint(black.seki | black.false_eyes)
    assert black.territory | black.false_eyes <= {*board.points(Colour.NONE), *dead}


@pytest.mark.parametrize("seed", range(1, 4))
def test_gnugo_counts_its_own_games_the_same_by_area(seed):
    position = go.Position(go.make_rules(7, Ruleset.CHINESE, komi=0.5))
    options = "--boardsize", "7", "--komi", "0.5", "--level", "1", "--never-resign", "--play-out-aftermath"
    with referee("--chinese-rules", *options, "--seed", str(seed)) as ask:
        while position.passes < 2:
            position.play(point(ask(f"genmove {NAMES[position.turn]}").replace("PASS", "pass"), 7))
        score = go.count(position, points(ask("final_status_list dead"), 7))
        assert str(go.Result.by_score(score.lead)) == ask("final_score")


@pytest.mark.parametrize("seed", range(6))
def test_gnugo_counts_its_own_games_the_same(seed):
    game = self_play(seed)
    assert game.our_result == game.result


@pytest.mark.parametrize("seed", [10, 13, 14, 15, 18, 21, 29, 31])
def test_gnugo_counts_its_own_sekis_the_same(seed):
    game = self_play(seed, seki=True)
    score = go.count(game.position, points(game.dead, game.size))
    assert game.seki and score.black.seki | score.white.seki
    assert game.our_result == game.result
