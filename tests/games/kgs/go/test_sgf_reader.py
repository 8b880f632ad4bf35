import pytest

from wirebook.games.kgs import go
from wirebook.protocols.kgs import Colour, Outcome, Ruleset
from wirebook.protocols.kgs import tree_record as record

GAME = """(;GM[1]FF[4]SZ[9]KM[6.50]RU[Chinese]PB[José]PW[李]BR[5k]WR[9p]RE[W+Resign]C[One\\]
two]
;B[cg](;W[gc]LB[aa:x\\:y]TR[cg];B[]C[Pass])(;W[ee]TE[1]MA[dd]))"""


def read(text, **options):
    return go.from_sgf(text.encode(), **options).tree


def test_moves_variations_marks_and_comments():
    tree = read(GAME)
    assert (tree.rules.size, tree.rules.komi, tree.rules.ruleset, tree.current) == (
        9,
        6.5,
        Ruleset.CHINESE,
        0,
    )
    assert [(node.parent, node.move, node.comment) for node in tree.nodes] == [
        (-1, None, "One]\ntwo\n"),
        (0, (Colour.BLACK, (2, 6)), ""),
        (1, (Colour.WHITE, (6, 2)), ""),
        (2, (Colour.BLACK, go.PASS), "Pass\n"),
        (1, (Colour.WHITE, (4, 4)), "A good move.\n"),
    ]
    assert [one.name for one in tree.nodes[0].find(record.PlayerName)] == ["José", "李"]
    assert [one.rank for one in tree.nodes[0].find(record.PlayerRank)] == [26, 48]
    assert tree.nodes[2].find(record.Label) == [record.Label(x=0, y=0, text="x:y")]
    assert tree.nodes[2].find(record.Triangle) == [record.Triangle(x=2, y=6)]
    assert tree.nodes[3].find(record.Result) == [record.Result(outcome=Outcome.WHITE_BY_RESIGNATION)]


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (GAME.encode("utf-8-sig"), None),
        (GAME.replace("\n", "\r\n").encode(), None),
        (f"From: ann\n\n{GAME}\n\n".replace(";", "\n ; ").replace("PB", "PlayerBlack").encode(), None),
        (GAME.replace("6.50", " 6,5 ").replace("Chinese", "chinese").replace("5k", "5 kyu").encode(), None),
        (GAME.replace("GM[1]", "CA[gb18030]").encode("gb18030"), None),
        (GAME.encode("utf-16"), "utf-16"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(data, encoding):
    assert go.from_sgf(data, encoding=encoding).tree == read(GAME)


def test_what_has_no_record_goes_into_the_comment_or_is_named():
    tree, left_out = go.from_sgf(
        b"(;AP[x]KM[375]RU[Ing]RE[B+F]EV[Kisei]HA[3]PL[W]AB[aa:bb]AR[aa:bb];W[tt]WL[3])"
    )
    assert tree.nodes[0].comment.splitlines() == [
        "Event: Kisei", "Rules: Ing", "Komi: 375", "Handicap: 3", "Result: B+F", "To play: W",
    ]  # fmt: skip
    assert (left_out, tree.nodes[1].move) == (["AR", "WL"], (Colour.WHITE, go.PASS))
    assert set(tree.position.board.points(Colour.BLACK)) == {(0, 0), (0, 1), (1, 0), (1, 1)}


@pytest.mark.parametrize("rules", ["Japanese", "Chinese"])
def test_white_moves_after_a_handicap(rules):
    tree = read(f"(;SZ[9]RU[{rules}]HA[2]AB[cc][gg])")
    tree.apply([record.SetCurrent(node=len(tree.nodes) - 1)])
    assert (tree.position.turn, set(tree.position.board.points(Colour.BLACK))) == (
        Colour.WHITE,
        {(2, 2), (6, 6)},
    )


def test_a_large_board_has_capitals_and_a_point_called_tt():
    assert [node.move.point for node in read("(;SZ[38];B[LA];W[tt])").nodes[1:]] == [(37, 26), (19, 19)]


def test_our_own_files_come_back_whole():
    assert read(go.to_sgf(read(GAME)).decode()) == read(GAME)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "no SGF data found"),
        (b"(;B[aa];W[b", "unexpected end"),
        (b"(;B[aa]\n;W[bb])\n;B[cc])", "in line 2 ends the game, but more of it follows"),
        (b"(;B[aa])(;B[bb])", "holds 2 games"),
        (b"(;GM[11])", r"another game than Go: GM\[11\]"),
        (b"(;SZ[9:13])", "must be square"),
        (b"(;SZ[52])", "from 2 to 38"),
        (b"(;SZ[9];B[aa];W[jj])", r"at move 2, \[jj\] is no point of a 9x9 board"),
        (b"(;B[aa](;W[bb])(;W[cc]B[dd]))", "at move 2 of a variation, one node holds several moves"),
        (b"(;PB[Jos\xe9])", "cannot be read as UTF-8"),
        (b"(;CA[rot13])", "cannot be read as rot13"),
        (b"(;AB[aa:ss][aa:sr][aa:sq])", "again and again"),
        (b"(" + b";" * 20_001 + b")", "passes 20,000 nodes"),
        (b"(" + b";AB[aa:ss]" * 1000 + b")", "100,000 moves, stones and marks"),
        (b"(;" * 300_000, "500,000 nodes, values and escapes at most"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_refusal_names_the_cause_and_the_place(data, reason):
    with pytest.raises(go.GoError, match=reason):
        go.from_sgf(data)
