"""What the protocol has no message for: commands to kgsd, its hints to the page, and who is who in chat."""

import shutil

import pytest

from tests.games.kgs.server.club import BYO_YOMI, MAIN, PASSWORD, START, Club, of, play, refusal
from tests.support import DATA
from wirebook.games.kgs.client import password_number
from wirebook.games.kgs.server.storage import FILE_NAME
from wirebook.protocols.kgs import client, server


def chat(speaker, name):
    return refusal(speaker.send(client.MsgChat(name=speaker.name, name2=name, message="the code is 1234")))


def test_only_the_page_gets_hints(club, ann, bob):
    bob.session.browser = True
    channel = club.start(ann, bob, BYO_YOMI)
    play(channel, ann, bob, (0, 0), (1, 1), (2, 2))
    ann.take(), bob.take()
    bob.send(client.ReqUndo(channel=channel))
    assert "has not asked" in bob.command(f"decline {channel}")
    ann.command(f"decline {channel}")
    ann.send(client.AddTime(channel=channel, time=60, player=0))
    hints = [[line.message for line in of(server.MsgChat, one.heard) if not line.name2] for one in (ann, bob)]
    assert hints == [
        [],
        [f"undo_asked {channel}: bob 1", f"undo_declined {channel}: ", f"time_added {channel}: 60"],
    ]
    assert "has not asked" in refusal(ann.send(client.GrantUndo(channel=channel)))


def test_any_other_client_is_told_in_words_that_its_undo_was_declined(club, ann, bob):
    channel = club.start(ann, bob)
    play(channel, ann, bob, (0, 0))
    ann.send(client.ReqUndo(channel=channel))
    bob.command(f"decline {channel}")
    assert ann.heard[-1].message == "bob has declined the undo."


def test_memos_are_deleted_by_writer_and_up_to_a_time(club, ann, bob, cat):
    ann.drop()
    for writer, text in ((bob, "read"), (cat, "another's"), (bob, "later")):
        club.wait(1.0004)
        writer.send(client.SendMemo(name="ann", msg=text))
    ann = club.resume(ann)
    ann.command(f"read BOB {ann.state.memos[0].time}")
    assert [memo.message for memo in club.resume(ann).state.memos] == ["another's", "later"]


@pytest.mark.parametrize("ours", [True, False])
def test_both_ways_a_chat_says_when_a_guests_name_has_changed_hands(club, ann, ours):
    bob, gus = club.member("bob", ours=ours), club.guest("gus")
    assert not chat(ann, "gus") and not chat(gus, "bob")
    gus = club.resume(gus)
    assert not chat(ann, "gus")
    club.crash()
    ann, bob, other = club.resume(ann), club.guest("bob", password=PASSWORD, ours=ours), club.guest("GUS")
    assert "somebody else" in chat(ann, "gus") and not of(server.MsgChat, other.heard)
    assert not chat(ann, "gus") and of(server.MsgChat, other.heard)
    chat(other, "bob"), chat(other, "bob")
    assert [line.name for line in of(server.MsgChat, bob.heard)] == ["kgsd", "GUS", "GUS"]


def test_nor_does_a_memo_reach_the_next_holder_unawares(club, ann):
    gus = club.guest("gus")
    chat(ann, "gus")
    gus.drop()
    club.member("gus").drop()
    assert "somebody else" in refusal(ann.send(client.SendMemo(name="gus", msg="1234")))


def test_a_database_of_version_2_remembers_who_was_who(tmp_path):
    shutil.copy(DATA / "kgs" / "kgsd-2.sqlite3", tmp_path / FILE_NAME)
    club = Club(tmp_path, now=START + 60)
    ann = club.guest("ann", password=password_number("ann's password"))
    club.guest("gus")
    assert "somebody else" in chat(ann, "gus")
    [board] = ann.send(client.ReqGameRecord(name="ann"))[0].games
    assert (board.black.name, board.white.name) == ("Shusaku", "Gennan")


def test_an_owner_renames_a_room(club, ann, bob):
    room = ann.make_room("Back to basics")
    assert "no room" in bob.command(f"rename #{room} to Mine")
    assert "name of its own" in ann.command(f"rename #{room} to main")
    ann.command(f"rename #{room} to Study"), ann.command("rename study to How to live")
    assert bob.state.rooms[room].info.name == "How to live"
    club.crash()
    assert club.resume(bob).state.rooms[room].info.name == "How to live"


@pytest.mark.parametrize("ours", [True, False])
def test_an_offer_goes_with_its_owner_unless_it_has_a_window_of_its_own(club, bob, ours):
    ann = club.guest("ann", ours=ours)
    offer = ann.offer(BYO_YOMI)
    [preview] = bob.send(client.ReqResult(channel=offer))
    assert (preview.rules, preview.black.name) == (BYO_YOMI, "")
    ann.send(client.PartRoom(channel=MAIN, name="ann"))
    assert (offer in bob.state.games) != ours
