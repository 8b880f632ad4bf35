"""The orders of messages that the 2004 client needs. Every client here logs in as that one does."""

import pytest

from tests.games.kgs.server.club import BYO_YOMI, MAIN, NINE, PASSWORD, kinds, of, play
from wirebook.games.kgs import go
from wirebook.protocols import kgs
from wirebook.protocols.kgs import Colour, client, server
from wirebook.protocols.kgs import tree_record as record


@pytest.fixture
def ann(club):
    return club.member("ann", ours=False)


@pytest.fixture
def bob(club):
    return club.member("bob", ours=False)


@pytest.fixture
def cat(club):
    return club.member("cat", ours=False)


def in_game(messages, channel):
    return [message for message in messages if getattr(message, "channel", None) == channel]


def test_login_lists_a_default_room_then_defaults_and_memos(club, ann, bob):
    bob.drop()
    ann.send(client.SendMemo(name="bob", msg="Thursday?"))
    heard = club.login("bob", PASSWORD, ours=False).heard
    assert kinds(heard) == [
        server.LoginOk,
        server.UpdRooms,
        server.ChalDefaults,
        server.Memo,
        server.LoginDone,
    ]
    assert kgs.RoomFlag.DEFAULT in heard[1].rooms[0].flags
    assert (heard[3].name, heard[3].message) == ("ann", "Thursday?")


def test_a_guest_registers_by_setting_a_password(club):
    ann = club.guest("ann", ours=False)
    assert server.Registered(name="ann") in ann.send(client.UpdateUserinfo(setpass=True, password=99))
    ann.drop()
    assert kgs.UserFlag.GUEST not in club.guest("ann", password=99).state.user.flags


def test_a_client_that_would_not_know_itself_is_told_its_spelling(club, ann):
    [answer] = club.login("ANN", PASSWORD, ours=False).heard
    assert answer.reason == "Your name is spelled ann: log in with those capitals."
    assert not ann.closed


def test_joining_gives_users_then_the_game_then_one_tree(club, ann, bob, cat):
    channel = club.start(ann, bob, BYO_YOMI)
    assert kinds(cat.join(channel)) == [
        server.UpdObservers,
        server.UpdGame,
        server.SetTree,
        server.SetGametime,
    ]
    assert kinds(cat.join(channel)) == [server.UpdObservers, server.UpdGame]


def test_the_maker_of_a_board_may_join_it_after_hearing_its_channel(ann):
    channel = ann.offer(gametype=kgs.Gametype.DEMONSTRATION)
    ann.state.games.clear()  # it was not listening
    assert [len(of(server.SetTree, ann.join(channel))) for _ in range(2)] == [1, 0]


def test_members_are_taken_out_before_a_game_is_deleted(ann, bob):
    channel = ann.offer()
    bob.join(channel)
    bob.take()
    ann.leave(channel)
    assert bob.heard == [server.DelObserver(channel=channel, name="bob"), server.DelGame(channel=channel)]


def test_an_offer_is_listed_then_joined_then_named(ann):
    listing, observers, last = ann.send(client.NewGame(channel=MAIN, cid=77, rules=NINE, notes="anyone?"))
    [line] = listing.games
    assert (listing.channel, line.handicap, line.owner.name, line.notes) == (MAIN, -1, "ann", "anyone?")
    assert (observers.channel, [user.name for user in observers.users]) == (line.channel, ["ann"])
    assert last == server.NewGame(channel=line.channel, cid=77)


def test_challenges_go_back_and_forth_until_one_is_repeated(ann, bob):
    channel = ann.offer()
    first = bob.join(channel)[-1]
    assert (first.black.name, first.white.name, first.rules) == ("bob", "ann", NINE)
    two, three = go.make_rules(9, handicap=2), go.make_rules(9, handicap=3)
    assert bob.challenge(channel, bob, ann, three) == []
    assert ann.last(server.Challenge).rules == three
    ann.challenge(channel, bob, ann, two)
    assert bob.last(server.Challenge).rules == two
    started, tree, *_ = in_game(bob.challenge(channel, bob, ann, two), channel)
    assert (started.game.handicap, started.game.owner.name, started.game.black.name) == (2, "", "bob")
    assert tree.tree[:2] == [record.AddNode(parent=-1), record.Rules(rules=two)]


def test_a_big_tree_comes_in_pieces_and_later_changes_wait_for_the_last(club, ann, bob, cat):
    channel = club.start(ann, bob)
    for x in range(4):
        play(channel, ann, bob, (x, 0))
        ann.say(channel, "碁" * 20_000)
    cat.answers = False
    heard = cat.join(channel)
    play(channel, ann, bob, (5, 5))
    while isinstance(heard[-1], server.AddTree):
        heard += cat.send(client.GetTree(channel=channel, node=len(cat.game(channel).tree.nodes)))
    assert kinds(heard)[2:6] == [server.AddTree, server.AddTree, server.AddTree, server.SetTree]
    assert isinstance(heard[6], server.UpdTree)
    assert cat.game(channel).tree == ann.game(channel).tree


def test_a_move_is_a_node_a_stone_and_the_movers_clock(club, ann, bob, cat):
    channel = club.start(ann, bob, BYO_YOMI)
    cat.join(channel)
    club.wait(2.5)
    move = [record.Move(colour=Colour.BLACK, x=2, y=6), record.Clock(colour=Colour.BLACK, count=3, time=87.5)]
    expected = server.UpdTree(channel=channel, tree=[record.AddNode(parent=0), *move])
    assert ann.move(channel, (2, 6)) == [expected]
    assert bob.heard[-1] == cat.heard[-1] == expected


def test_canadian_count_is_zero_in_main_time_and_then_the_stones_left(club, ann, bob):
    channel = club.start(
        ann, bob, go.make_rules(9, timesys=kgs.Timesys.CANADIAN, time=20, interval=100, count=5)
    )
    club.wait(5)
    assert ann.move(channel, (0, 0))[0].tree[-1] == record.Clock(colour=Colour.BLACK, count=0, time=15)
    club.wait(30)
    assert bob.move(channel, (1, 1))[0].tree[-1] == record.Clock(colour=Colour.WHITE, count=4, time=90)


def test_added_time_is_followed_by_both_clocks(club, ann, bob):
    channel = club.start(ann, bob, BYO_YOMI)
    club.wait(4)
    times = server.SetGametime(channel=channel, black_time=86, black_moves=3, white_time=150, white_moves=3)
    assert ann.send(client.AddTime(channel=channel, time=60, player=Colour.WHITE)) == [times]
    assert bob.heard[-1] == times


def test_handicap_stones_are_fixed_under_japanese_rules(club, ann, bob):
    channel = club.start(ann, bob, go.make_rules(9, handicap=2))
    assert {(stone.x, stone.y) for stone in of(record.SetStone, ann.last(server.SetTree).tree)} == {
        (2, 6),
        (6, 2),
    }
    assert bob.move(channel, (4, 4))[0].tree[1].colour == Colour.WHITE


@pytest.mark.parametrize("ruleset", [kgs.Ruleset.CHINESE, kgs.Ruleset.AGA, kgs.Ruleset.NEW_ZEALAND])
def test_under_other_rules_black_plays_the_handicap(club, ann, bob, ruleset):
    channel = club.start(ann, bob, go.make_rules(9, ruleset, handicap=3))
    assert [type(ann.move(channel, (x, 0))[0]) for x in range(4)] == [server.UpdTree] * 3 + [server.MsgChat]


def test_a_handicap_of_one_is_sent_as_none(club, ann, bob):
    game = ann.game(club.start(ann, bob, go.make_rules(9, handicap=1)))
    assert game.info.handicap == game.tree.rules.handicap == 0


def test_undo_is_passed_on_and_makes_the_parent_current(club, ann, bob):
    channel = club.start(ann, bob)
    play(channel, ann, bob, (0, 0), (1, 1), (2, 2))
    assert bob.send(client.ReqUndo(channel=channel)) == []
    assert ann.heard[-1] == server.ReqUndo(channel=channel)
    assert ann.send(client.GrantUndo(channel=channel))[0].tree == [record.SetCurrent(node=2)]


def test_scoring(club, ann, bob):
    channel = club.start(ann, bob, go.make_rules(5, kgs.Ruleset.CHINESE))
    walls = [point for y in range(5) for point in ((2, y), (3, y))]
    play(channel, ann, bob, *walls, go.PASS, (0, 0), go.PASS)
    _, count, first, *_ = bob.move(channel, go.PASS)
    assert [score.points for score in of(record.Score, count.tree)] == [5, 18.5]
    assert len(of(record.Territory, count.tree)) == 5
    assert (first.black, first.white, first.id >> 31) == (False, False, 0)

    assert bob.agree(channel) == [server.GameDone(channel=channel, id=first.id, black=False, white=True)]
    count, second = ann.send(client.MarkDead(channel=channel, x=0, y=0))
    assert record.Dead(x=0, y=0) in count.tree
    assert [score.points for score in of(record.Score, count.tree)] == [15, 17.5]
    assert (second.white, second.id >> 31) == (False, 1)
    assert second.id & 0x7FFFFFFF != first.id
    assert ann.say(channel, "ok?")[1:] == [second]

    bob.send(client.GameDone(channel=channel, id=first.id))
    assert not ann.last(server.GameDone).white
    ann.agree(channel)
    result, line = of((server.FinalResult, server.UpdGame), bob.agree(channel))
    assert (result.blackscore.score, result.whitescore.score, result.whitescore.komi) == (15, 17.5, 7.5)
    assert (line.game.flags, line.game.moves) == (kgs.GameFlag.SCORED, -5)


def test_results_that_are_not_scores(club, ann, bob):
    channel = club.start(ann, bob)
    assert server.ResignGame(channel=channel, player=Colour.WHITE) in bob.resign(channel)
    assert ann.last(server.UpdGame).game.moves == 16385

    channel = club.start(ann, bob, BYO_YOMI)
    club.wait(90)
    assert bob.last(server.OutOfTime) == server.OutOfTime(channel=channel, player=Colour.BLACK)
    assert bob.last(server.UpdGame).game.moves == -16384
    assert bob.send(client.ClaimWin(channel=channel, player=Colour.BLACK)) == []

    channel = club.start(ann, bob, go.make_rules(9, komi=0))
    play(channel, ann, bob, go.PASS, go.PASS)
    ann.agree(channel), bob.agree(channel)
    assert ann.last(server.UpdGame).game.moves == 16386


def test_a_comment_has_the_speakers_name_and_rank(club, ann, bob):
    club.admin().command("rank ann 3k")
    channel = club.start(ann, bob)
    assert ann.say(channel, "hi")[0].tree == [record.Comment(text="ann [3k]: hi\n")]


def test_observers_comments_come_after_the_game_and_only_our_clients_are_paged(club, ann, cat):
    new = club.member("new")
    channel = club.start(ann, new)
    cat.join(channel)
    for x in range(9):
        play(channel, ann, new, (x, 0))
        ann.say(channel, "before")
        cat.say(channel, "psst " * 1000 * (x if x == 6 else 1))
        new.say(channel, "after")
    assert "psst" not in repr(ann.heard + new.heard)
    new.answers = False
    ann.resign(channel)
    assert (len(of(server.SetComments, ann.heard)), of(server.MoreComments, ann.heard)) == (9, [])
    assert of(server.AddComments, ann.heard)
    assert (len(of(server.SetComments, new.heard)), new.last(server.MoreComments).node) == (2, 3)
    new.answers = True
    new.send(client.MoreComments(channel=channel, node=3))
    assert ann.game(channel).tree == new.game(channel).tree == cat.game(channel).tree
