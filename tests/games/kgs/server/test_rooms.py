from tests.games.kgs.server.club import MAIN, NINE, kinds, of, refusal
from wirebook.games.kgs.server.roster import CROWD
from wirebook.protocols import kgs
from wirebook.protocols.kgs import RoomFlag, RoomGroup, client, server


def test_a_room_is_made_listed_described_and_kept(club, ann, bob):
    ann.send(
        client.NewRoom(
            owner="bob",
            group=RoomGroup.CLUBS,
            name=" Go  Club ",
            description="Tuesdays",
            flags=RoomFlag.DEFAULT,
        )
    )
    assert [room.info.name for room in bob.state.rooms.values()] == ["Main", "Go Club"]
    club.crash()
    bob = club.resume(bob)
    [room] = bob.send(client.ListRooms(group=RoomGroup.CLUBS))[0].rooms
    assert (room.name, room.flags) == ("Go Club", 0)
    description = server.DescRoom(channel=room.channel, owner="ann", description="Tuesdays")
    assert bob.send(client.ReqDesc(channel=room.channel)) == [description]
    bob.join_room(room.channel)
    bob.offer(room=room.channel)
    [room] = bob.send(client.ReqUpdRooms(channel=room.channel))[0].rooms
    assert (room.users, room.games) == (1, 1)
    assert "name of its own" in refusal(bob.send(client.NewRoom(name="go club")))
    assert "must register" in refusal(club.guest("gus").send(client.NewRoom(name="Mine")))


def test_a_message_cannot_choose_its_speaker_or_their_flags(club, ann):
    eve = club.login("eve")
    assert "not in that room" in refusal(eve.send(client.MsgRoom(channel=MAIN, name="ann", message="hi")))
    eve.send(client.JoinRoom(channel=MAIN, user=kgs.User(name="root", flags=kgs.UserFlag.ADMIN, rank=39)))
    assert ann.heard[-1].users == [kgs.User(name="eve", flags=kgs.UserFlag.ONLINE | kgs.UserFlag.GUEST)]
    eve.send(client.MsgRoom(channel=MAIN, name="ann", message="I resign"))
    assert ann.heard[-1] == server.MsgRoom(channel=MAIN, name="eve", message="I resign")
    assert "only the room's owner" in refusal(eve.send(client.PartRoom(channel=MAIN, name="ann"))).lower()
    eve.send(client.PartRoom(channel=MAIN, name="eve"))
    assert list(ann.state.rooms[MAIN].users) == ["ann"]


def test_a_private_room_and_its_games_are_withheld(club, ann, bob, cat):
    cat.take()
    room = ann.make_room("Secret", private=True)
    assert ann.send(client.AllowUser(channel=room, othername="bob")) == [server.AllowUserOk(channel=room)]
    bob.join_room(room)
    ann.offer(room=room, flags=kgs.OfferFlag.GLOBAL)
    channel = club.start(ann, bob, room=room)
    for request in (client.ReqDesc, client.ReqUpdRooms):
        assert kinds(cat.send(request(channel=room))) == [server.PrivRoom, server.MsgChat]
    assert server.PrivRoom(name="") in cat.join_room(room)
    assert server.PrivateGame() in cat.join(channel)
    assert refusal(cat.send(client.ReqGames(channel=room)))
    assert refusal(cat.send(client.NewGame(channel=room, rules=NINE)))
    assert refusal(cat.send(client.AllowUser(channel=room, othername="cat")))
    cat.send(client.ListRooms(group=RoomGroup.NEW))
    assert cat.send(client.ReqGameRecord(name="ann"))[0].games == []
    assert club.core.sgf(ann.game_id(channel), cat.state.token) is None
    assert "Secret" not in repr(cat.heard + club.resume(cat).heard)
    assert not of((server.UpdGames, server.AddGlobalChallenges), cat.heard)


def test_being_sent_out_of_a_private_room_ends_the_invitation(club, ann, bob):
    room = ann.make_room("Secret", private=True)
    ann.send(client.AllowUser(channel=room, othername="bob"))
    board = ann.offer(gametype=kgs.Gametype.DEMONSTRATION, room=room)
    bob.join_room(room), bob.join(board)
    ann.send(client.PartRoom(channel=room, name="bob"))
    assert room not in bob.state.rooms and board not in bob.state.games
    assert server.PrivRoom(name="") in bob.join_room(room)


def test_closing_a_room_moves_its_games_and_keeps_them_private(club, ann, bob, cat):
    room = ann.make_room("Secret", private=True)
    ann.send(client.AllowUser(channel=room, othername="bob"))
    bob.join_room(room)
    channel = club.start(ann, bob, room=room)
    assert "no room" in bob.command("close Secret") and "cannot be closed" in club.admin().command(
        "close Main"
    )
    assert ann.command("close secret") == "Secret is closed."
    assert room not in bob.state.rooms and channel in bob.state.rooms[MAIN].games
    assert not refusal(ann.move(channel, (0, 0)))
    assert server.PrivateGame() in cat.join(channel)


def test_a_global_offer_is_seen_from_outside_its_room(club, ann):
    outsider = club.login("out")
    channel = ann.offer(flags=kgs.OfferFlag.GLOBAL)
    assert outsider.state.global_offers == club.login("late").state.global_offers == {channel}
    ann.drop()
    assert outsider.state.global_offers == set()


def test_the_game_list_is_refreshed_on_request(club, ann, bob, cat):
    channel = club.start(ann, bob)
    ann.move(channel, (0, 0))
    [line] = cat.send(client.ReqGames(channel=MAIN))[0].games
    assert (line.moves, line.observers) == (1, 2)


def test_a_crowd_gets_its_news_gathered_and_long_lists_split(club):
    crowd = [club.guest(f"user{number}") for number in range(CROWD + 20)]
    crowd[0].take()
    for visitor in crowd[1:]:
        answer = visitor.send(client.NewGame(channel=MAIN, rules=NINE, notes="😀" * 200))
        assert isinstance(answer[0], server.UpdGames)
    club.wait(1)
    assert kinds(crowd[0].heard) == [server.JoinRoom, server.UpdGames, server.UpdGames]
    crowd[0].take()
    club.guest("brief").drop()
    club.wait(1)
    assert crowd[0].heard == []
    for visitor in (crowd[0], club.guest("late")):
        assert len(visitor.state.rooms[MAIN].games) == len(crowd) - 1
        assert len(visitor.state.rooms[MAIN].users) >= len(crowd)


def test_a_crowds_shared_list_never_shows_a_game_that_has_gone_or_turned_private(club, ann, bob):
    for number in range(CROWD):
        club.guest(f"user{number}")
    hidden, withdrawn = club.start(ann, bob), club.guest("owner")
    offer = withdrawn.offer()
    club.wait(1)
    assert set(club.guest("first").state.games) == {hidden, offer}
    ann.send(client.SetPrivacy(channel=hidden, private=True))
    assert set(club.guest("second").state.games) == {offer}
    withdrawn.drop()
    assert set(club.guest("third").state.games) == set()


def test_a_large_audience_hears_of_arrivals_and_departures_together(club, ann, bob):
    channel = club.start(ann, bob)
    audience = [club.login(f"user{number}") for number in range(CROWD + 50)]
    for visitor in audience[:CROWD]:
        visitor.join(channel)
    club.wait(1)
    ann.take()
    for visitor in audience[CROWD:]:
        visitor.join(channel)
    audience[0].leave(channel), audience[-1].leave(channel)
    audience[1].leave(channel), audience[1].join(channel)
    assert ann.heard == []
    club.wait(1)
    assert kinds(ann.heard) == [server.DelObserver, server.UpdObservers]
    present = {visitor.name for visitor in (ann, bob, *audience[1:-1])}
    assert all(set(visitor.game(channel).observers) == present for visitor in (ann, *audience[1:-1]))
