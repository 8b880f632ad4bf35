"""Demonstrations, lessons and reviews."""

import pytest

from tests.games.kgs.server.club import BYO_YOMI, MAIN, NINE, of, play, refusal
from wirebook.games.kgs import go
from wirebook.games.kgs.server.limits import MINUTE
from wirebook.protocols import kgs
from wirebook.protocols.kgs import Colour, Gametype, client, server
from wirebook.protocols.kgs import tree_record as record

STONE = record.Move(colour=Colour.BLACK, x=4, y=4)


@pytest.fixture
def board(ann, bob):
    channel = ann.offer(gametype=Gametype.DEMONSTRATION)
    bob.join(channel)
    return channel


def hand(giver, channel, name):
    return refusal(giver.send(client.SetTeacher(channel=channel, name=name)))


def load(visitor, id):
    return of(server.UpdGame, visitor.send(client.LoadGame(channel=MAIN, timestamp=id)))[0].channel


def test_variations_and_marks_reach_everyone(ann, bob, cat, board):
    ann.move(board, (0, 0)), ann.move(board, (1, 1))
    ann.edit(
        board,
        record.AddNode(parent=1),
        STONE,
        record.Label(x=2, y=2, text="A"),
        record.Comment(text="or this"),
    )
    cat.join(board)
    tree = bob.game(board).tree
    assert tree == cat.game(board).tree
    assert (tree.nodes[1].children, tree.nodes[2].move, tree.current) == ((2, 3), (Colour.WHITE, (1, 1)), 3)
    assert tree.nodes[3].comment == "ann [-]: or this\n" and tree.nodes[3].find(record.Label)


@pytest.mark.parametrize(
    "bad",
    [
        record.AddNode(parent=7),
        record.AddNode(parent=-1),
        record.SelectNode(node=-1),
        record.Circle(x=9, y=0),
        record.Move(colour=Colour.NONE, x=0, y=0),
        record.Rules(rules=go.make_rules(19)),
        record.GameId(text="1"),
        record.Unknown29(text=""),
    ],
)
def test_an_edit_with_one_bad_record_changes_nothing(ann, bob, board, bad):
    bob.take()
    assert refusal(ann.edit(board, record.AddNode(parent=0), STONE, bad))
    assert bob.heard == []
    bob.leave(board), bob.join(board)
    assert len(bob.game(board).tree.nodes) == 1


def test_control_is_handed_on_and_comes_back(ann, bob, board):
    assert hand(bob, board, "bob") and refusal(bob.move(board, (0, 0)))
    assert not hand(ann, board, "bob")
    assert refusal(ann.move(board, (0, 0))) and not refusal(bob.move(board, (0, 0)))
    bob.leave(board)
    assert ann.heard[-2:] == [server.TeacherLeft(channel=board), server.SetTeacher(channel=board, name="ann")]
    bob.join(board), ann.leave(board)
    assert bob.heard[-1] == server.OwnerLeft(channel=board)


def test_a_quiet_board_hears_only_the_invited(ann, bob, board):
    ann.send(client.SetQuiet(channel=board, quiet=True))
    assert bob.game(board).quiet
    assert (
        bob.say(board, "a")[0]
        == bob.edit(board, record.Comment(text="b"))[0]
        == server.GameError(channel=board)
    )
    ann.send(client.AllowUser(channel=board, othername="bob"))
    bob.say(board, "c")
    assert ann.comments(board) == "bob [-]: c\n"


def test_a_tree_is_uploaded_to_an_empty_board_alone(ann, bob, board):
    upload = client.SetTree(
        channel=board, tree=[*go.opening(NINE), record.AddNode(parent=0), STONE, record.Comment(text="!")]
    )
    ann.send(upload)
    assert (bob.game(board).tree.nodes[1].comment, bob.game(board).info.flags) == ("!", kgs.GameFlag.UPLOADED)
    assert refusal(
        ann.send(client.SetTree(channel=board, tree=[record.Comment(text="bob [-]: I am a fool\n")]))
    )


def test_a_board_is_kept_once_it_has_work_on_it(club, ann, bob, board):
    saved = ann.offer(gametype=Gametype.DEMONSTRATION)
    ids = ann.game_id(board), ann.game_id(saved)
    ann.edit(board, record.SetCurrent(node=0))
    ann.move(saved, (3, 3))
    club.crash()
    ann = club.resume(ann)
    assert {board, saved} == set(ann.state.games)
    club.wait(3 * MINUTE)
    assert not ann.state.games
    assert [game.timestamp for game in ann.send(client.ReqGameRecord(name="ann"))[0].games] == [ids[1]]
    assert server.LoadFailed() in ann.send(client.LoadGame(channel=MAIN, timestamp=ids[0]))
    again = load(ann, ids[1])
    assert ann.game_id(again) == ids[1] and ann.game(again).position.board.at((3, 3)) == Colour.BLACK


def test_a_teacher_stops_the_game_and_lets_it_go_on_from_elsewhere(club, ann, bob):
    channel = club.start(ann, bob, BYO_YOMI, Gametype.TEACHING)
    play(channel, ann, bob, (0, 0), (1, 1), (2, 2))
    assert hand(ann, channel, "ann") and not hand(bob, channel, "bob")
    club.wait(10 * MINUTE)
    bob.edit(channel, record.SetCurrent(node=2))
    assert "bob has the board" in refusal(ann.move(channel, (5, 5))).lower()
    hand(bob, channel, "")
    assert ann.move(channel, (5, 5))[0].tree[0] == record.AddNode(parent=2)


@pytest.mark.parametrize("gametype", [Gametype.FREE, Gametype.RATED])
def test_other_games_have_no_teacher(club, ann, bob, gametype):
    assert hand(bob, club.start(ann, bob, gametype=gametype), "bob")


def test_a_review_adds_to_a_finished_game_but_cannot_rewrite_it(club, ann, bob):
    channel = club.start(ann, bob)
    play(channel, ann, bob, (0, 0), (1, 1))
    ann.resign(channel)
    for forgery in (STONE, record.Result(outcome=16385), record.PlayerName(colour=Colour.BLACK, name="bob")):
        assert "cannot be changed" in refusal(ann.edit(channel, forgery))
    assert not refusal(ann.edit(channel, record.Triangle(x=1, y=1), record.AddNode(parent=0), STONE))
    hand(bob, channel, "bob")
    assert refusal(ann.edit(channel, record.SetCurrent(node=0)))


def test_anyone_reviews_a_copy_of_a_public_game(club, ann, bob, cat):
    channel = club.start(ann, bob)
    play(channel, ann, bob, (0, 0), (1, 1))
    id = ann.game_id(channel)
    assert load(cat, id) == channel
    ann.resign(channel)
    for visitor in (ann, bob, cat):
        visitor.leave(channel)
    club.wait(3 * MINUTE)
    original = club.core.sgf(id, None)
    copy = load(cat, id)
    assert (cat.game(copy).info.type, cat.game(copy).position.move_number) == (Gametype.EDITING, 2)
    assert not refusal(cat.edit(copy, record.SetStone(colour=Colour.NONE, x=0, y=0)))
    assert load(club.resume(cat), id) == copy
    assert club.core.sgf(id, None) == original


def test_a_private_copy_of_a_finished_game_is_made_while_the_game_is_still_open(club, ann, bob, cat):
    channel = club.start(ann, bob)
    request = client.LoadGame(channel=MAIN, timestamp=ann.game_id(channel), flags=kgs.LoadFlag.PRIVATE)
    assert of(server.UpdGame, cat.send(request))[0].channel == channel
    ann.resign(channel)
    first, again = (of(server.UpdGame, cat.send(request))[0].game for _ in range(2))
    assert (first.type, first.owner.name, again.channel) == (Gametype.PRIVATE_EDITING, "cat", first.channel)
    ann.send(client.SetPrivacy(channel=channel, private=True))
    assert server.PrivateGame() in club.guest("gus").send(request)


def test_a_review_plays_on_from_a_count_and_leaves_it_as_it_was(club, ann, bob):
    channel = club.start(ann, bob, BYO_YOMI)
    play(channel, ann, bob, (4, 4), go.PASS, go.PASS)
    ann.agree(channel), bob.agree(channel)
    hand(ann, channel, "ann")
    assert not refusal(ann.move(channel, (0, 0)))
    game = bob.game(channel)
    assert (game.position.last_move, len(game.tree.nodes[3].territory)) == ((Colour.WHITE, (0, 0)), 80)


def finished_game(club, ann, bob, **terms):
    channel = club.start(ann, bob, **terms)
    play(channel, ann, bob, (0, 0), (1, 1))
    ann.resign(channel)
    return channel, ann.game_id(channel)


def close_all(club, *visitors):
    for visitor in visitors:
        for channel in [channel for channel, game in visitor.state.games.items() if game.loaded]:
            visitor.leave(channel)
    club.wait(3 * MINUTE)


def test_a_watcher_shares_a_review_of_a_game_that_has_just_ended(club, ann, bob):
    channel, id = finished_game(club, ann, bob)
    gus = club.guest("gus")
    gus.join(channel)
    review = load(gus, id)
    gus.edit(review, record.AddNode(parent=0), STONE)
    review_id = gus.game_id(review)
    assert load(ann, review_id) == review != channel
    close_all(club, ann, bob, gus)
    [row] = bob.send(client.ReqGameRecord(name="gus"))[0].games
    assert (row.timestamp, row.black.name, row.white.name, row.score) == (review_id, "ann", "bob", -16385)
    assert gus.game(load(gus, review_id)).position.last_move == (Colour.BLACK, (4, 4))


def test_a_look_opens_nothing_and_tells_nobody(club, ann, bob, cat):
    _, id = finished_game(club, ann, bob)
    close_all(club, ann, bob)
    ann.take()
    assert cat.send(client.LoadGame(channel=0, timestamp=id))[0] == server.LoadFailed()
    row, tree = club.core.replay(id, None)
    assert (row.games[0].black.name, go.Tree(tree.tree).position.move_number) == ("ann", 2)
    assert not ann.heard and not cat.state.games


def test_the_review_of_a_private_game_is_for_those_who_could_see_it(club, ann, bob, cat):
    _, id = finished_game(club, ann, bob, gametype=Gametype.PRIVATE_FREE)
    close_all(club, ann, bob)
    review = load(ann, id)
    assert load(bob, ann.game_id(review)) == review
    assert server.PrivateGame() in cat.join(review)
    assert [club.core.replay(one, cat.state.token) for one in (id, ann.game_id(review))] == [None, None]


def test_the_review_of_a_private_rooms_game_stays_in_that_room(club, ann, bob, cat):
    room = ann.make_room("Study", private=True)
    for member in (bob, cat):
        ann.send(client.AllowUser(channel=room, othername=member.name))
        member.join_room(room)
    _, id = finished_game(club, ann, bob, room=room)
    close_all(club, ann, bob)
    review = load(ann, id)
    assert load(cat, ann.game_id(review)) == review
    assert server.PrivateGame() in club.guest("gus").join(review)


def test_a_shared_board_stays_shared_when_it_is_continued_from_a_private_room(club, ann, bob, board):
    ann.move(board, (0, 0))
    id = ann.game_id(board)
    close_all(club, ann, bob)
    room, ann.session.browser = ann.make_room("Study", private=True), True
    [line] = of(server.UpdGame, ann.send(client.LoadGame(channel=room, timestamp=id)))
    assert club.core.replay(id, None) and load(bob, id) == line.channel


def test_a_watcher_copies_a_game_in_play_but_a_player_cannot(club, ann, bob, cat):
    channel = club.start(ann, bob)
    play(channel, ann, bob, (0, 0))
    cat.join(channel), cat.say(channel, "not for the players")
    id = ann.game_id(channel)
    copy = load(cat, id)
    assert load(ann, id) == channel != copy and cat.comments(copy) == ""


def test_only_its_owner_discards_a_board(club, ann, bob, board):
    ann.move(board, (0, 0))
    _, match = finished_game(club, ann, bob)
    id = ann.game_id(board)
    for visitor, target in ((bob, id), (ann, match), (ann, "9" * 30)):
        assert "deleted" not in visitor.command(f"discard {target}")
    assert "deleted" in ann.command(f"discard {id}")
    assert club.core.sgf(id, None) is None and board not in bob.state.games


def test_an_uploaded_file_keeps_its_main_line_and_any_name_can_be_listed(club, ann, board):
    tree = go.from_sgf("(;SZ[9]PB[Honinbō Shūsaku]PW[幻庵](;B[aa])(;B[bb];W[cc]))".encode()).tree
    ann.send(client.SetTree(channel=board, tree=tree.records()))
    ann.edit(board, record.SetCurrent(node=3))
    assert b"(;B[aa])(;B[bb]" in club.core.sgf(ann.game_id(board), None).replace(b"\n", b"")
    ann.edit(
        board,
        record.SetCurrent(node=0),
        record.PlayerRank(colour=Colour.BLACK, rank=2**31),
        record.Result(outcome=2**20),
    )
    ann.send(client.SaveGame(channel=board))
    [row] = ann.send(client.ReqGameRecord(name="ann"))[0].games
    assert (row.black.name, row.white.name, row.score) == ("Honinbo Sh", "", kgs.Outcome.UNKNOWN)


@pytest.mark.parametrize(("played", "main_line"), [([], "(;)"), ([(0, 0), (1, 1)], "(;B[aa];W[bb])")])
def test_the_file_of_a_review_keeps_the_game_as_its_main_line(club, ann, bob, cat, played, main_line):
    channel = club.start(ann, bob)
    play(channel, ann, bob, *played)
    ann.resign(channel)
    id = ann.game_id(channel)
    ann.leave(channel), bob.leave(channel)
    club.wait(600)
    board = of(server.SetTree, cat.send(client.LoadGame(channel=MAIN, timestamp=id)))[0].channel
    cat.edit(board, kgs.tree_record.SetCurrent(node=0))
    cat.move(board, (4, 4))
    file = club.core.sgf(cat.game_id(board), None).decode().replace("\n", "")
    assert "RE[W+Resign]" in file and file.endswith(f"{main_line}(;B[ee]))")
