import pytest

from tests.games.kgs.server.club import BYO_YOMI, MAIN, NINE, Club, kinds, play, refusal
from wirebook.games.kgs import go
from wirebook.games.kgs.server import Limits, Packet
from wirebook.games.kgs.server.limits import DAY, MINUTE
from wirebook.games.kgs.server.table import Table
from wirebook.protocols import kgs
from wirebook.protocols.kgs import Colour, Gametype, client, server
from wirebook.protocols.kgs import tree_record as record


def test_connections_are_limited_in_all_and_by_address():
    club = Club(connections=3, connections_per_address=2)
    first, _, third = (club.connect(f"2001:db8::{number}") for number in range(3))
    assert third.closed and "your address" in third.heard[0].reason
    assert not club.connect().closed
    assert club.connect("198.51.100.1").heard == [server.LoginBlocked(reason="The server is full.")]
    first.drop()
    assert not club.connect("2001:db8::9").closed


def test_pings_do_not_extend_the_time_to_log_in(club):
    visitor = club.connect()
    club.wait(59)
    visitor.send(client.Ping())
    assert not visitor.closed
    club.wait(1)
    assert visitor.closed


def test_a_flood_is_slowed_for_its_sender_alone():
    club = Club(message_rate=10, message_burst=20)
    ann, bob = club.guest("ann"), club.guest("bob")
    club.wait(5)
    for _ in range(70):
        ann.send(client.IdleReset())
    assert club.core.ready_at(ann.session) - club.now == pytest.approx(5, abs=0.01)
    assert club.core.ready_at(bob.session) < club.now


def test_chat_cannot_come_fast_enough_to_cut_off_a_slow_listener(club, ann, bob):
    for request in (
        client.MsgChat(name="ann", name2="bob", message="x" * 4000),
        client.MsgRoom(channel=MAIN, name="ann", message="x" * 4000),
    ):
        club.wait(60)
        for _ in range(30):
            ann.send(request)
        assert club.core.ready_at(ann.session) - club.now == pytest.approx(20, abs=1)


def test_a_huge_gift_of_time_leaves_the_game_joinable(club, ann, bob, cat):
    channel = club.start(ann, bob, BYO_YOMI)
    for _ in range(3):
        bob.send(client.AddTime(channel=channel, time=2**32 - 1, player=Colour.BLACK))
    play(channel, ann, bob, (0, 0))
    assert cat.join(channel)[-1].black_time == 30 * DAY


def test_the_longest_comments_leave_the_game_joinable_and_playable(club, ann, bob, cat):
    channel = club.start(ann, bob)
    cat.join(channel)
    for speaker in (cat, ann):
        answers = [refusal(speaker.say(channel, "x" * 32_764)) for _ in range(13)]
        assert answers[:12] == [""] * 12 and "400,000 characters" in answers[12]
    play(channel, ann, bob, (0, 0))
    ann.resign(channel)
    club.crash()
    late = club.guest("late")
    late.join(channel)
    assert late.game(channel).tree == bob.game(channel).tree == cat.game(channel).tree


def test_a_full_tree_can_still_be_restored_and_resigned(club, ann, bob, monkeypatch):
    monkeypatch.setattr(go.tree, "MAX_PROPERTIES", 8)  # room for three moves, but not for a count
    channel = club.start(ann, bob)
    play(channel, ann, bob, (0, 0), go.PASS, go.PASS)
    club.crash()
    bob = club.resume(bob)
    bob.join(channel)
    assert "at most" in refusal(bob.move(channel, (1, 1)))
    bob.resign(channel)
    assert str(bob.game(channel).result) == "B+Resign"


def test_what_came_as_json_and_fits_no_frame_is_refused(club, ann, bob):
    channel = club.start(ann, bob)
    bob.take()
    for message in (
        client.MsgGame(channel=channel, message="a\ud800"),
        client.MsgGame(channel=channel, message="x" * 40_000),
        client.GameMove(channel=channel, x=-1, y=0),
        client.ReqUserinfo(name="é" * 99),
    ):
        ann.take()
        club.core.receive(ann.session, message, club.now)
        club.deliver()
        assert refusal(ann.heard)
    assert bob.heard == []


def test_a_client_that_stops_fetching_a_changing_tree_is_dropped(club, ann, bob):
    board = ann.offer(gametype=Gametype.DEMONSTRATION)
    ann.say(board, "x" * 30_000), ann.say(board, "x" * 30_000)
    bob.answers = False
    bob.join(board)
    for _ in range(20):
        ann.edit(board, record.Label(x=0, y=0, text="y" * 30_000))
    club.wait(1)
    assert bob.closed and not ann.closed


def test_a_long_history_of_edits_is_stored_in_short(tmp_path):
    club = Club(tmp_path)
    ann = club.guest("ann")
    board = ann.offer(gametype=Gametype.DEMONSTRATION)
    for number in range(200):
        ann.edit(board, record.Label(x=0, y=0, text=f"{number:030000}"))
    club.crash()
    again = club.resume(ann)
    again.join(board)
    assert again.game(board).tree == ann.game(board).tree
    assert (tmp_path / "kgsd.sqlite3").stat().st_size < 3_000_000


def test_channel_numbers_go_round_and_skip_those_in_use(club, ann, bob):
    running = club.start(ann, bob)
    cat = club.guest("cat")
    closed = cat.offer()
    cat.leave(closed)
    club.crash()
    cat = club.resume(cat)
    assert cat.offer() == closed + 1
    club.store.set_counter("channel", 0xFFFE)
    assert (MAIN, running, closed) == (1, 2, 3)
    assert [cat.offer() for _ in range(3)] == [0xFFFF, 3, 5]


def test_boards_and_games_are_limited_and_unused_ones_make_way():
    club = Club(boards_per_user=2, games=3)
    ann, bob = club.guest("ann"), club.guest("bob")
    board, _, _ = ann.offer(gametype=Gametype.DEMONSTRATION), ann.offer(), bob.offer()
    assert "2 offers and boards" in refusal(ann.send(client.NewGame(channel=MAIN, rules=NINE)))
    assert bob.send(client.NewGame(channel=MAIN, rules=NINE))[0] == server.OutOfBoards()
    ann.leave(board)
    bob.offer()
    assert board not in ann.state.games


def test_what_one_user_may_hold_is_limited():
    limits = ("rooms_per_user", "unfinished_per_user", "saved_per_user", "followed_per_user")
    club = Club(joined_per_user=4, registrations_per_address=2, **dict.fromkeys(limits, 1))
    ann, bob, _, dan = map(club.member, ("ann", "bob", "cat", "dan"))
    assert "too many passwords" in refusal(dan.heard).lower()
    ann.make_room("One")
    assert "1 rooms" in refusal(ann.send(client.NewRoom(name="Two")))
    ann.leave(club.start(ann, bob))
    assert "unfinished" in refusal(ann.send(client.NewGame(channel=MAIN, rules=NINE)))
    board = client.NewGame(channel=MAIN, gametype=Gametype.DEMONSTRATION, rules=NINE)
    assert ["keep 1 boards" in refusal(ann.send(board)) for _ in range(2)] == [False, True]
    ann.join(bob.offer(gametype=Gametype.DEMONSTRATION))
    assert [bool(refusal(ann.send(client.NotifyAdd(name=name)))) for name in "xy"] == [False, True]
    assert "4 rooms and games" in refusal(ann.join(dan.offer()))


def test_long_text_is_refused_not_cut(ann, bob):
    for request in (
        client.MsgRoom(channel=MAIN, name="ann", message="x" * 4001),
        client.NewGame(channel=MAIN, rules=NINE, notes="x" * 201),
        client.NewRoom(name="x" * 51),
    ):
        assert "characters at most" in refusal(ann.send(request))
    assert kinds(ann.send(client.MsgRoom(channel=MAIN, name="ann", message="😀" * 4000))) == [server.MsgRoom]


def test_nothing_is_left_of_guests_who_came_and_went(club, ann):
    for number in range(20):
        gus = club.guest(f"gus{number % 5}")
        gus.send(client.NotifyAdd(name="ann"))
        gus.offer(), gus.offer(gametype=Gametype.DEMONSTRATION)
        gus.drop()
    ann.drop()
    club.wait(3 * MINUTE)
    world = club.world
    assert not (Table.all(world) or world.online or world.followers or world.connections)
    club.crash()
    club.wait(2 * DAY)
    assert club.store.accounts.find("gus0") is None and club.store.accounts.find("ann")


@pytest.mark.parametrize("limits", [{"message_rate": 0}, {"games": 65_000}])
def test_impossible_limits_are_refused(limits):
    with pytest.raises(ValueError, match=next(iter(limits))):
        Limits(**limits)


def test_the_longest_lists_that_the_limits_allow_fit_a_send_queue(club):
    one, other = club.member("w" * 10), club.member("m" * 10)
    offer = one.offer(notes="😀" * 200, flags=kgs.OfferFlag.GLOBAL)
    offer_line = one.game(offer).info
    game_line = one.game(club.start(one, other)).info

    def size(message):
        return len(Packet(message).json) / 50

    limits = club.limits
    users = limits.connections * size(server.JoinRoom(channel=MAIN, users=[one.state.user] * 50))
    offers = limits.offers * size(server.UpdGames(channel=MAIN, games=[offer_line] * 50))
    games = (limits.games - limits.offers) * size(server.UpdGames(channel=MAIN, games=[game_line] * 50))
    assert users + offers + games < limits.queue_bytes


def test_offers_are_limited_and_boards_are_not_among_them():
    club = Club(offers=1)
    ann, bob = club.guest("ann"), club.guest("bob")
    ann.offer()
    assert server.OutOfBoards() in bob.send(client.NewGame(channel=MAIN, rules=NINE))
    bob.offer(gametype=Gametype.DEMONSTRATION)


def test_when_memory_is_short_only_large_games_stop_growing():
    club = Club(memory_megabytes=2)
    ann, bob, cat = map(club.member, ("ann", "bob", "cat"))
    board, growth = cat.offer(gametype=Gametype.DEMONSTRATION), [record.AddNode(parent=0)] * 4000
    id = cat.game_id(board)
    assert not refusal(cat.edit(board, *growth))
    cat.send(client.SaveGame(channel=board)), cat.leave(board)
    club.wait(3 * MINUTE)

    board = cat.offer(gametype=Gametype.DEMONSTRATION)
    assert not refusal(cat.edit(board, *growth))
    assert "memory" in refusal(cat.edit(board, record.AddNode(parent=0)))
    assert "memory" in refusal(cat.edit(cat.offer(gametype=Gametype.DEMONSTRATION), *growth))
    for reader in (cat, ann):
        assert "memory" in refusal(reader.send(client.LoadGame(channel=MAIN, timestamp=id)))
    assert not refusal(cat.edit(board, record.SetCurrent(node=1)))
    play(club.start(ann, bob), ann, bob, (0, 0), go.PASS, go.PASS)


def test_full_data_refuses_guests_first_and_then_members_but_deletes_nothing():
    club = Club(data_megabytes=1)

    def talkative_game(black, white):
        channel = club.start(black, white)
        black.say(channel, "x" * 30_000)
        id = black.game_id(channel)
        black.resign(channel), black.leave(channel), white.leave(channel)
        club.wait(3 * MINUTE)
        return id

    ann, gus, hal = club.member("ann"), club.guest("gus"), club.guest("hal")

    def is_refused(player):
        return server.OutOfBoards() in player.send(client.NewGame(channel=MAIN, rules=NINE))

    ids = []
    while club.core.world.store.bytes_used() < 0.75 * 2**20:
        ids.append(talkative_game(gus, hal))
    assert (is_refused(gus), is_refused(ann)) == (True, False)
    while club.core.world.store.bytes_used() < 2**20:
        ids.append(talkative_game(gus, ann))
    assert is_refused(ann)
    assert all(club.core.sgf(id, None) for id in ids)
