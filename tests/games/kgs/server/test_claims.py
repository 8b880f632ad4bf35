"""An opponent who leaves, or stays and does nothing."""

import pytest

from tests.games.kgs.server.club import BYO_YOMI, Visitor, claim, kinds, play, times
from wirebook.games.kgs import go
from wirebook.games.kgs.server.limits import DAY, MINUTE
from wirebook.games.kgs.server.match import Match
from wirebook.protocols import kgs
from wirebook.protocols.kgs import Gametype, client, server


def test_a_count_stands_if_the_other_player_ignores_it(club, ann, bob):
    channel = club.start(ann, bob)
    play(channel, ann, bob, (4, 4), go.PASS, go.PASS)
    ann.agree(channel)
    assert "300 seconds left" in claim(ann, channel)
    club.wait(5 * MINUTE)
    assert "nothing to claim" in claim(bob, channel)
    assert not claim(ann, channel)
    assert str(bob.game(channel).result) == "B+73.5"
    assert kinds(bob.send(client.ReqResult(channel=channel))) == [
        server.FinalResult,
        server.UpdGame,
        server.ReqResult,
    ]


def test_clocks_wait_for_a_player_who_drops(club, ann, bob):
    channel = club.start(ann, bob, BYO_YOMI)
    club.wait(10)
    ann.drop()
    assert bob.game(channel).adjourned
    club.wait(200)
    ann = club.resume(ann)
    ann.join(channel)
    assert not bob.game(channel).adjourned and times(ann) == times(bob) == (80, 90)
    club.wait(80)
    assert str(bob.game(channel).result) == "W+Time"


def test_absences_add_up_to_a_claim(club, ann, bob):
    channel = club.start(ann, bob)
    ann.leave(channel)
    club.wait(3 * MINUTE)
    ann.join(channel)
    ann.drop()
    bob = club.resume(bob)
    bob.join(channel)
    assert "120 seconds left" in claim(bob, channel)
    club.wait(2 * MINUTE)
    ann = club.login("ann", ann.state.token)
    assert ann.state.unfinished
    assert not claim(bob, channel)
    assert not ann.state.unfinished
    assert str(bob.game(channel).result) == "W+Time"


def test_a_game_that_both_left_cannot_be_claimed_and_at_last_expires(club, ann, bob):
    channel = club.start(ann, bob, gametype=Gametype.RATED)
    ann.leave(channel), bob.leave(channel)
    club.wait(10 * MINUTE)
    bob.join(channel)
    assert "nothing to claim" in claim(bob, channel)
    bob.drop(), ann.drop()
    club.wait(29 * DAY)
    club.crash()
    assert channel in Match.all(club.world)
    club.wait(DAY + 1)
    cat = club.guest("cat")
    assert channel not in cat.state.games
    assert cat.send(client.ReqGameRecord(name="ann"))[0].games[0].score == kgs.Outcome.UNKNOWN
    assert cat.send(client.ReqUsergraph(name="ann"))[0].data == []


def test_short_absences_are_no_way_to_think_off_the_clock(club, ann, bob):
    channel = club.start(ann, bob, BYO_YOMI)
    for _ in range(6):
        ann.leave(channel)
        club.wait(50)
        ann.join(channel)
    ann.leave(channel)
    assert not claim(bob, channel)


def test_an_outage_that_takes_both_players_counts_against_neither(club, ann, bob):
    channel = club.start(ann, bob)
    ann.drop()
    club.wait(1)
    bob.drop()
    club.wait(20 * MINUTE)
    bob = club.resume(bob)
    bob.join(channel)
    assert "299 seconds left" in claim(bob, channel)


def test_stepping_out_and_back_does_not_put_off_a_count(club, ann, bob):
    channel = club.start(ann, bob)
    play(channel, ann, bob, (4, 4), go.PASS, go.PASS)
    ann.agree(channel)
    club.wait(4 * MINUTE)
    bob.leave(channel), bob.join(channel)
    club.wait(MINUTE)
    assert not claim(ann, channel)


def test_without_a_clock_a_player_who_stops_moving_can_be_claimed_against(club, ann, bob):
    channel = club.start(ann, bob, gametype=Gametype.RATED)
    club.wait(29 * MINUTE)
    play(channel, ann, bob, (4, 4))
    club.wait(29 * MINUTE)
    assert "60 seconds left" in claim(ann, channel)
    club.wait(MINUTE)
    assert "nothing to claim" in claim(bob, channel)
    assert not claim(ann, channel)
    assert str(bob.game(channel).result) == "B+Time"


def test_with_a_clock_a_player_may_think_for_as_long_as_it_allows(club, ann, bob):
    channel = club.start(ann, bob, go.make_rules(9, timesys=kgs.Timesys.ABSOLUTE, time=DAY))
    club.wait(DAY - 1)
    assert "nothing to claim" in claim(bob, channel)


def test_a_client_with_no_button_for_it_claims_by_chat(club, ann):
    old = club.member("old", ours=False)
    channel = club.start(ann, old)
    ann.drop()
    assert "300 seconds left" in old.command("claim")
    club.wait(5 * MINUTE)
    old.command("claim")
    assert str(old.game(channel).result) == "W+Time"


def test_an_adjourned_game_expires_though_somebody_sits_in_it(club, bob):
    channel = club.start(club.guest("gus"), bob)
    club.crash()
    bob = club.resume(bob)
    bob.join(channel)
    club.wait(DAY + 1)
    assert not bob.state.unfinished


def come_back(club, visitor, channel):
    visitor = club.resume(visitor)
    visitor.join(channel)
    return visitor


def test_a_claim_during_the_count_makes_it_stand_whoever_leads(club, ann, bob):
    channel = club.start(ann, bob)
    play(channel, ann, bob, (4, 4), go.PASS, go.PASS)
    ann.drop()
    club.wait(5 * MINUTE)
    assert "Accept the count first" in claim(bob, channel)
    bob.agree(channel)
    assert not claim(bob, channel)
    assert str(bob.game(channel).result) == "B+73.5"


@pytest.mark.parametrize("left_before", [True, False])
def test_an_abandoned_game_can_be_claimed_after_a_restart(club, ann, bob, left_before):
    channel = club.start(ann, bob, gametype=Gametype.RATED)
    if left_before:
        ann.leave(channel)
    club.crash()
    bob = come_back(club, bob, channel)
    club.wait(5 * MINUTE - 1)
    assert "1 seconds left" in claim(bob, channel)
    club.wait(1)
    assert not claim(bob, channel)
    assert str(bob.game(channel).result) == "W+Time"
    assert bob.send(client.ReqUsergraph(name="ann"))[0].data


def test_leaving_during_the_others_short_drop_is_no_escape(club, ann, bob):
    channel = club.start(ann, bob)
    bob.drop()
    club.wait(3)
    ann.leave(channel)
    bob = come_back(club, bob, channel)
    club.wait(5 * MINUTE)
    assert not claim(bob, channel)


@pytest.mark.parametrize(
    "gives_up", [Visitor.leave, lambda bob, _: bob.drop(), lambda bob, _: bob.club.crash()]
)
def test_a_deserter_cannot_come_back_to_claim_from_one_who_tired_of_waiting(club, ann, bob, gives_up):
    channel = club.start(ann, bob)
    ann.leave(channel)
    club.wait(2 * MINUTE)
    gives_up(bob, channel)
    ann = come_back(club, ann, channel)
    club.wait(10 * MINUTE)
    assert "nothing to claim" in claim(ann, channel)
    ann.drop()
    bob = come_back(club, bob, channel)
    club.wait(4 * MINUTE)
    assert not claim(bob, channel)


@pytest.mark.parametrize(("passes", "outcome"), [(0, kgs.Outcome.WHITE_BY_TIME), (2, 147)])
def test_a_claim_that_was_due_decides_a_game_that_expires(club, ann, bob, passes, outcome):
    channel = club.start(ann, bob)
    play(channel, ann, bob, (4, 4), *[go.PASS] * passes)
    ann.drop()
    if passes:
        bob.agree(channel)
    club.wait(5 * MINUTE)
    bob.drop()
    club.crash()
    club.wait(30 * DAY)
    assert club.guest("cat").send(client.ReqGameRecord(name="ann"))[0].games[0].score == outcome


@pytest.mark.parametrize("differs", [False, True])
def test_an_agreement_outlasts_a_restart_only_if_the_count_does(club, ann, bob, differs):
    channel = club.start(ann, bob)
    play(channel, ann, bob, (4, 4), go.PASS, go.PASS)
    ann.agree(channel)
    if differs:  # as an earlier version might have left it
        stale = server.UpdTree(channel=0, tree=[kgs.tree_record.Score(colour=0, points=3)])
        club.store.games.add_edit(ann.game_id(channel), kgs.encode(stale))
    club.crash()
    assert come_back(club, bob, channel).game(channel).done.black is not differs
