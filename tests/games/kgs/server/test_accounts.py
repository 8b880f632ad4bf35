"""Logins, profiles, chat and administrators."""

import pytest

from tests.games.kgs.server.club import BYO_YOMI, MAIN, PASSWORD, START, Club, kinds, of, refusal
from wirebook.games.kgs.client import password_number
from wirebook.games.kgs.server import passwords
from wirebook.games.kgs.server.limits import DAY, HOUR, MINUTE
from wirebook.games.kgs.server.requests import HANDLERS, offers
from wirebook.protocols import kgs
from wirebook.protocols.kgs import Event, Gametype, UserFlag, client, server

JPEG = b"\xff\xd8\xff\xe0" + bytes(100)


def test_every_client_message_has_a_handler():
    described = {kind for kind in client.Message.__args__ if kind.__name__ != "Unknown"}
    assert set(HANDLERS) == described
    assert len(described) == 50


def test_nothing_but_a_login_counts_before_one(club, ann):
    assert club.connect().send(client.MsgRoom(channel=MAIN, name="ann", message="hi")) == []
    assert not of(server.MsgRoom, ann.heard)


@pytest.mark.parametrize("name", ["", " ann", "ann ", "1st", "a\x1b[2J", "a[1d]:", "ann\n"])
def test_a_bad_name_is_explained(club, name):
    [answer] = club.login(name).heard
    assert "starts with a letter" in answer.reason


def test_names_are_unique_whatever_their_case(club, ann):
    club.guest("Gus")
    ann.drop()
    for name in ("gUS", "ANN", "Kgsd"):
        assert kinds(club.login(name).heard) == [server.LoginNameTaken]


def test_a_failed_login_may_be_tried_again(club, ann):
    visitor = club.login("nobody", PASSWORD)
    visitor.send(client.Login(name="ann", password=0, guest=False))
    assert kinds(visitor.take()) == [server.LoginUnknownUser, server.LoginWrongPassword]
    assert not ann.closed
    visitor.send(client.Login(name="ann", password=PASSWORD, guest=False))
    assert visitor.state.logged_in
    assert ann.closed and ann.heard[-1] == server.LoginReplaced()


def test_a_session_cannot_log_in_as_a_second_user(ann):
    assert "logged in already" in refusal(ann.send(client.Login(name="eve")))


def test_only_hashes_of_passwords_and_tokens_are_stored(tmp_path):
    club = Club(tmp_path)
    token = club.member("ann").state.token
    club.member("bob")
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    for secret in (PASSWORD, token):
        forms = [
            str(secret).encode(),
            f"{secret:x}".encode(),
            secret.to_bytes(8, "big"),
            secret.to_bytes(8, "little"),
        ]
        assert not any(form in stored for form in forms)
    first, second = (
        club.store.accounts.standing(club.store.accounts.find(name)).password for name in ("ann", "bob")
    )
    assert first.startswith("scrypt$") and first != second


def test_the_wire_form_of_a_password():
    assert password_number("go") == 103 * 1055 + 111


def test_guesses_at_an_account_slow_down_but_do_not_lock_its_owner_out(club, ann):
    waits = []
    for number in range(12):
        before = club.now
        answer = club.login("ann", 5, address=f"198.51.100.{number}").heard[-1]
        waits.append(club.now - before)
    assert waits[:9] == [0, 0, 0, 0, 1, 2, 4, 8, 16]
    assert "wait 32 seconds" in answer.reason
    assert club.login("ann", PASSWORD).state.logged_in
    club.wait(40)
    assert club.login("ann", PASSWORD, address="198.51.100.1").state.logged_in


def test_guesses_made_at_once_take_turns(club, ann):
    sessions = [club.core.connect(f"198.51.100.{number}", club.now) for number in range(30)]
    jobs = [
        club.core.receive(session, client.Login(name="ann", password=5, guest=False), club.now)
        for session in sessions
    ]
    assert [job.not_before - club.now for job in jobs if job] == [0, 0, 0, 0, 1, 3, 7, 15]


def test_guesses_from_an_address_slow_down_across_accounts(club):
    for number in range(60):
        club.member(f"user{number}").drop()
    for number in range(59):
        before = club.now
        club.login(f"user{number}", 5, address=f"2001:db8::{number}").drop()
    assert club.now - before == 5
    before = club.now
    assert club.login("user59", PASSWORD).state.logged_in
    assert club.now == before


def test_a_token_stands_in_for_the_password_until_quit(club, ann):
    club.crash()
    again = club.resume(ann)
    assert again.state.token == ann.state.token
    again.send(client.Quit())
    assert again.closed
    assert kinds(club.login("ann", ann.state.token).heard) == [server.LoginWrongPassword]


def test_a_token_opens_only_its_own_account_and_is_shown_to_nobody_else(club, ann, bob):
    assert not club.login("ann", bob.state.token).state.logged_in
    assert bob.send(client.ReqUserinfo(name="ann"))[0]._unused1 == 0


def test_a_token_expires(club, ann):
    ann.drop()
    club.wait(30 * DAY + 1)
    assert not club.login("ann", ann.state.token).state.logged_in


def test_a_new_password_ends_the_old_one_and_other_tokens(club, ann):
    elsewhere = club.guest("ann", password=PASSWORD)
    assert server.UserinfoUpdated(name="ann") in elsewhere.send(
        client.UpdateUserinfo(setpass=True, password=7)
    )
    for secret, works in (
        (PASSWORD, False),
        (ann.state.token, False),
        (7, True),
        (elsewhere.state.token, True),
    ):
        assert club.login("ann", secret).state.logged_in == works


def test_a_guests_seat_is_kept_for_the_token(club, bob):
    gus = club.guest("gus")
    channel = club.start(gus, bob)
    gus.drop()
    assert kinds(club.login("gus").heard) == [server.LoginNameTaken]
    assert [game.channel for game in club.resume(gus).state.unfinished] == [channel]


def test_a_2004_guest_is_told_no_secret_and_keeps_a_seat_by_registering(club, bob):
    gus = club.guest("gus", ours=False)
    channel = club.start(gus, bob)
    assert refusal(gus.heard) == offers.NO_WAY_BACK
    gus.send(client.UpdateUserinfo(setpass=True, password=PASSWORD))
    gus.drop()
    gus = club.guest("gus", password=PASSWORD, ours=False, address="198.51.100.1")
    gus.join(channel)
    assert kinds(gus.move(channel, (0, 0))) == [server.UpdTree]


@pytest.mark.parametrize("ours", [True, False])
def test_a_token_is_not_enough_to_change_the_password(club, ann, ours):
    thief = club.guest("ann", password=ann.state.token, ours=ours)
    change = client.UpdateUserinfo(setpass=True, password=7)
    for guess in (5, ann.state.token):
        assert "not your password" in refusal(thief.send(client.Login(name="ann", password=guess)))
        assert thief.send(change)[0] == server.UserinfoUpdateFailed(name="ann")
    assert thief.send(client.Login(name="ann", password=PASSWORD)) == []
    assert thief.send(change)[0] == server.UserinfoUpdated(name="ann")


def test_the_password_of_a_refused_login_vouches_for_no_later_one(club, ann, bob):
    visitor = club.login("BOB", PASSWORD, ours=False)  # the right password, under the wrong capitals
    visitor.send(client.Login(name="ann", password=ann.state.token))
    assert visitor.session.person.name == "ann"
    answer = visitor.send(client.UpdateUserinfo(setpass=True, password=7))
    assert answer == [server.UserinfoUpdateFailed(name="ann")]


def test_a_session_that_was_left_open_cannot_change_the_password(club, ann):
    ann = club.guest("ann", password=PASSWORD)
    club.wait(61)
    assert "present password" in refusal(ann.send(client.UpdateUserinfo(setpass=True, password=7)))


def test_other_capitals_log_in_and_respell_nothing(club, ann, bob):
    assert club.guest("ANN", password=PASSWORD).name == "ann"
    assert set(bob.state.rooms[MAIN].users) == {"ann", "bob"}


def at_once(club, passwords):
    """What each of these logins from one address hears last, when all come before any is hashed."""
    visitors = [club.connect() for _ in passwords]
    logins = (
        client.Login(name=f"user{number}", password=password, guest=False, clientver=b"wirebook")
        for number, password in enumerate(passwords)
    )
    jobs = [
        club.core.receive(one.session, login, club.now) for one, login in zip(visitors, logins, strict=True)
    ]
    club.wait(70)
    for visitor, job in zip(visitors, jobs, strict=True):
        assert kinds(visitor.heard) == [server.Ping] * 3
        club.core.finish(visitor.session, job, job.work(), club.now)
        club.deliver()
    return [type(visitor.heard[-1]) for visitor in visitors]


@pytest.fixture
def crowd(club):
    for number in range(999):
        person = club.store.accounts.add_guest(f"user{number}")
        club.store.accounts.set_password(person, passwords.protect(PASSWORD), club.now)
    return club


def test_right_passwords_from_one_address_all_get_in(crowd):
    assert at_once(crowd, [PASSWORD] * 999) == [server.LoginDone] * 999


def test_guesses_made_at_once_from_one_address_stop_getting_answers(crowd):
    answers = at_once(crowd, [5] * 60 + [PASSWORD])
    assert answers == [server.LoginWrongPassword] * 50 + [server.LoginBlocked] * 11


def test_the_next_guest_of_a_name_inherits_nothing(club, bob):
    gus = club.guest("gus")
    channel = club.start(gus, bob, gametype=Gametype.PRIVATE_FREE)
    gus.resign(channel)
    gus.drop()
    stranger = club.guest("gus")
    assert server.PrivateGame() in stranger.join(channel)
    assert stranger.send(client.ReqGameRecord(name="gus"))[0].games == []
    assert not club.login("gus", gus.state.token, guest=True).state.logged_in


def test_a_profile_is_kept_and_its_email_withheld(club, ann, bob):
    profile = {
        "realname": "Ann 碁",
        "email": "ann@example.org",
        "info": "a\nb",
        "homepage": "https://example.org",
    }
    assert ann.send(client.UpdateUserinfo(**profile)) == [server.UserinfoUpdated(name="ann")]
    [shown] = bob.send(client.ReqUserinfo(name="ANN"))
    assert {name: getattr(shown, name) for name in profile} == profile | {"email": ""}
    assert (shown.regdate, UserFlag.PRIVATE_EMAIL in shown.user.flags) == (START * 1000, True)
    assert ann.send(client.ReqUserinfo(name="ann"))[0].email == "ann@example.org"
    ann.send(client.UpdateUserinfo(**profile, unused1=1))
    assert bob.send(client.ReqUserinfo(name="ann"))[0].email == "ann@example.org"
    assert bob.send(client.ReqUserinfo(name="zed"))[0] == server.UserinfoFailed(name="zed")


@pytest.mark.parametrize("update", [client.UpdateUserinfo(info="hi"), client.UpdateUserinfo(setpass=True)])
def test_a_guest_cannot_register_without_a_password(club, update):
    assert club.guest("gus").send(update)[0] == server.UserinfoUpdateFailed(name="gus")


def test_a_picture_belongs_to_whoever_sent_it(ann, bob):
    ann.send(client.UploadPic(name="bob", data=JPEG))
    assert bob.send(client.ReqPic(name="ann")) == [server.Userpic(name="ann", data=JPEG)]
    assert UserFlag.HAS_PICTURE in bob.state.rooms[MAIN].users["ann"].flags
    assert "no picture" in refusal(ann.send(client.ReqPic(name="bob")))
    for bad in (b"<svg onload=alert(1)>", JPEG + bytes(7 * 1024)):
        assert "JPEG" in refusal(ann.send(client.UploadPic(name="ann", data=bad)))


def test_private_chat_reaches_two_people_under_the_true_name(ann, bob, cat):
    line = server.MsgChat(name="ann", name2="bob", message="hi[2J")
    assert ann.send(client.MsgChat(name="cat", name2="BOB", message="hi\x1b[2J")) == [line]
    assert bob.heard[-1] == line and line not in cat.heard
    bob.drop()
    assert (
        refusal(ann.send(client.MsgChat(name="ann", name2="bob", message="hi")))
        == "msg_chat 0: bob is not online."
    )


def test_memos():
    club = Club(memos_per_user=2)
    ann, bob, gus = club.member("ann"), club.member("bob"), club.guest("gus")

    def answer(writer, name):
        reply = writer.send(client.SendMemo(name=name, cid=9, msg="hello"))[0]
        assert (reply.name, reply.cid) == (name, 9)
        return type(reply)

    assert (answer(ann, "bob"), answer(ann, "zed")) == (server.MemoUserOnline, server.MemoUnknownUser)
    bob.drop()
    assert answer(gus, "bob") == server.MemoRefused
    assert [answer(ann, "bob") for _ in range(3)] == [server.MemoSent, server.MemoSent, server.MemoBoxFull]
    bob = club.resume(bob)
    assert bob.state.memos == [server.Memo(name="ann", time=int(START * 1000), message="hello")] * 2
    bob.send(client.DeleteMemos())
    assert club.resume(bob).state.memos == []


def test_following_a_user(club, ann, bob, cat):
    assert UserFlag.ONLINE in cat.send(client.NotifyAdd(name="ANN"))[0].user.flags
    cat.take()
    ann.resign(club.start(ann, bob))
    ann.resign(club.start(ann, bob, gametype=Gametype.PRIVATE_FREE))
    ann.drop()
    events = of(server.NotifyEvent, cat.take())
    assert [one.event for one in events] == [Event.PLAYING] * 2 + [Event.RESULT] + [Event.PLAYING] * 2 + [
        Event.PRESENCE
    ]
    assert events[2].gamerecord.score == kgs.Outcome.WHITE_BY_RESIGNATION
    cat.send(client.NotifyDel(name="ann"))
    club.resume(ann)
    assert not of(server.NotifyEvent, cat.heard)


def test_statistics(club, ann, bob):
    club.guest("gus").drop()
    ann.resign(club.start(ann, bob))
    [first], [second] = (ann.send(client.ReqStats()) for _ in range(2))
    assert (first.users_cur, first.users_max, first.accts_cur, first.games_cur, first.results_cur) == (
        2,
        3,
        2,
        1,
        1,
    )
    assert (second.packets_in - first.packets_in, second.bytes_in - first.bytes_in) == (1, 4)
    assert (second.packets_out - first.packets_out, second.bytes_out - first.bytes_out) == (1, 122)


def test_the_last_offer_becomes_the_default(club, ann):
    ann.offer(BYO_YOMI, Gametype.RATED, notes="again")
    defaults = club.resume(ann).last(server.ChalDefaults).defaults
    assert (defaults.gametype, defaults.size, defaults.time, defaults.byo_time) == (Gametype.RATED, 9, 60, 10)


def test_an_idle_user_is_marked_then_warned_then_sent_away(club, ann, bob):
    club.wait(11 * MINUTE)
    assert UserFlag.IDLE in bob.state.rooms[MAIN].users["ann"].flags
    assert ann.send(client.Ping()) == [server.Ping()]
    club.wait(40 * MINUTE)
    assert of(server.IdleWarn, ann.heard) and not ann.closed
    bob.send(client.IdleReset())
    assert UserFlag.IDLE not in ann.state.rooms[MAIN].users["bob"].flags
    club.wait(10 * MINUTE)
    assert (ann.closed, ann.heard[-1], bob.closed) == (True, server.IdleErr(), False)


def test_a_player_who_thinks_is_not_idle(club, ann, bob):
    club.start(ann, bob)
    club.wait(2 * HOUR)
    assert not ann.closed and not bob.closed


def test_only_an_administrator_gives_notices_and_commands(club, ann, bob):
    assert "administrator" in refusal(ann.send(client.Gnotice(notice="free beer")))
    for command in ("block bob", "rank ann 9d", "notice free beer"):
        assert ann.command(command).startswith("These are your commands")
    assert not bob.closed and not of(server.Gnotice, bob.heard) and ann.state.user.rank == 0
    root = club.admin()
    root.send(client.Gnotice(notice="closing at ten"))
    root.command("NOTICE  really")
    assert [one.notice for one in of(server.Gnotice, bob.heard)] == ["closing at ten", "really"]


def test_a_block_lasts_until_it_is_lifted(club, ann):
    root = club.admin()
    root.command("block ann no spam")
    assert ann.closed and ann.heard[-1] == server.LoginBlocked(reason="no spam")
    club.crash()
    for secret in (PASSWORD, ann.state.token):
        assert club.login("ann", secret).heard == [server.LoginBlocked(reason="no spam")]
    club.resume(root).command("unblock ann")
    assert club.login("ann", PASSWORD).state.logged_in


def test_a_ban_keeps_guests_from_the_address_out_for_a_day(club, ann):
    club.guest("troll")
    club.admin().command("ban troll")
    assert "blocked" in club.login("troll2").heard[0].reason
    assert club.login("ann", PASSWORD).state.logged_in
    assert club.login("gus", address="198.51.100.1").state.logged_in
    club.wait(DAY + 1)
    assert club.login("troll2").state.logged_in


def test_our_clients_get_no_ping_that_they_would_take_for_an_answer(club, ann):
    old = club.guest("old", ours=False)
    club.wait(200)
    assert (len(of(server.Ping, ann.heard)), len(of(server.Ping, old.heard))) == (0, 3)


def test_a_password_set_from_outside_sends_away_whoever_has_the_account(club, ann):
    club.store.accounts.set_password(club.store.accounts.find("ann"), passwords.protect(7), club.now)
    ann.send(client.UpdateUserinfo(setpass=True, password=666))
    assert ann.closed
    assert club.login("ann", 7).state.logged_in


def test_a_former_administrator_keeps_no_rights(club, ann):
    room, root = ann.make_room("Den", private=True), club.admin()
    club.store.accounts.set_admin(club.store.accounts.find("root"), False)
    assert not of(server.JoinRoom, root.join_room(room))
