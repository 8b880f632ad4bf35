"""The bot against a person, with an engine whose every answer is known."""

import asyncio

import pytest

import wirebook
from tests.games.kgs.gnugo import point, points
from tests.games.kgs.live import PATIENCE, offer_of, until
from wirebook.games.kgs import go
from wirebook.games.kgs.bot import EngineError, Patience, Settings, play
from wirebook.protocols.kgs import Colour, Gametype, Ruleset, Timesys, client, server

QUICK = Patience(second_undo=0, retry=0.05, longest_retry=0.2)
SMALL = go.make_rules(5, komi=0.5)


@pytest.fixture
def bot(live, script, background):
    def start(answers=None, **settings):
        settings = {"port": live.port, "name": "bot", "rules": SMALL, "patience": QUICK} | settings
        return background(play(Settings(**settings), script.command(**answers or {})))

    return start


async def challenge(person, **changes):
    game = await person.join((await offer_of(person, "bot")).channel)
    await person.propose(game, wirebook.replace(game.challenges["bot"], **changes))
    return game


async def play_on(person, game, vertices):
    for vertex in vertices.split():
        await until(person, lambda: game.my_turn)
        await person.play(game, point(vertex, game.tree.rules.size))


def talk(game):
    return "".join(node.comment for node in game.tree.nodes)


async def test_it_plays_counts_and_offers_again(live, script, bot):
    bot({"genmove": ["= A1", "= pass"], "final_status_list": ["= A1"], "kgs_game_over": ["="]})
    ann = await live.user("ann")
    game = await challenge(ann)
    await play_on(ann, game, "C3 pass")
    await until(ann, lambda: game.done and game.done.white)
    await ann.agree(game)
    assert str(game.result) == "B+24.5"
    assert (await offer_of(ann, "bot")).info.notes == "Scripted 1"
    assert "Hello ann" in talk(game)
    assert "kgs-game_over" in script.heard


async def test_it_takes_black_and_places_a_free_handicap(live, bot):
    bot({"place_free_handicap": ["= C3 G7"], "genmove": ["= E5", "= resign"]})
    ann = await live.user("ann")
    robot = (await offer_of(ann, "bot")).info.owner
    game = await challenge(ann, black=robot, white=ann.user, rules=go.make_rules(9, Ruleset.AGA, handicap=3))
    await play_on(ann, game, "A1")
    assert str(await until(ann, lambda: game.result)) == "W+Resign"
    assert set(game.position.board.points(Colour.BLACK)) == points("C3 G7 E5", 9)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"rules": go.make_rules(38)}, "cannot play on 38x38"),
        ({"rules": go.make_rules(7)}, "cannot play on 7x7"),
        ({"rules": go.make_rules(9, Ruleset.CHINESE, handicap=10)}, "at most 9 handicap"),
        ({"rules": go.make_rules(19, timesys=Timesys.ABSOLUTE, time=60)}, "2 seconds a move"),
        ({"rules": go.make_rules(9, timesys=Timesys.ABSOLUTE, time=86400)}, "2 hours"),
    ],
)
async def test_it_says_why_it_declines(live, bot, changes, reason):
    bot({"boardsize": ["=", "? unacceptable size"]})
    ann = await live.user("ann")
    game = await challenge(ann, **changes)
    answers = (
        message async for message in ann if isinstance(message, server.MsgChat | server.RejectChallenge)
    )
    assert reason in (await anext(answers)).message
    assert isinstance(await anext(answers), server.RejectChallenge)
    assert game.is_offer


async def test_it_grants_an_undo(live, bot):
    bot({"genmove": ["= A1", "= B1"]})
    ann = await live.user("ann")
    game = await challenge(ann)
    await play_on(ann, game, "C3")
    await until(ann, lambda: game.my_turn)
    await ann.ask_undo(game)
    await until(ann, lambda: game.position.move_number == 0)
    await play_on(ann, game, "D4")
    await until(ann, lambda: game.my_turn)
    assert [move.point for move in game.position.moves] == [(3, 1), (1, 4)]


async def test_a_rated_game_is_on_its_own_terms_and_without_undo(live, bot):
    bot({"genmove": ["= A1"]}, rated=True, password="sesame")
    ann = await live.user("ann")
    await ann.register("secret")
    await challenge(ann, rules=go.make_rules(5, komi=-100))
    assert "my own" in await anext(
        message.message async for message in ann if isinstance(message, server.MsgChat)
    )
    await ann.leave(await offer_of(ann, "bot"))
    game = await challenge(ann)
    await play_on(ann, game, "C3")
    await until(ann, lambda: game.my_turn)
    await ann.ask_undo(game)
    await until(ann, lambda: "no undo" in talk(game))
    assert (game.info.type, game.position.move_number) == (Gametype.RATED, 2)


async def test_an_illegal_move_becomes_a_pass(live, bot):
    bot({"genmove": ["= C3"]})
    ann = await live.user("ann")
    game = await challenge(ann)
    await play_on(ann, game, "C3")
    await until(ann, lambda: game.my_turn)
    assert game.position.last_move == (Colour.WHITE, go.PASS)


async def disputed(live, bot, ruleset=Ruleset.JAPANESE, **answers):
    """A count at which the bot, with a stone on C3, takes Ann's on A1 for dead."""
    bot(
        {"genmove": ["= C3", "= pass"], "final_status_list": ["= A1"]} | answers,
        rules=go.make_rules(5, ruleset, komi=0.5),
    )
    ann = await live.user("ann")
    game = await challenge(ann)
    await play_on(ann, game, "A1 pass")
    await until(ann, lambda: game.done and game.done.white)
    return ann, game


async def cheat(ann, game):
    await ann.mark_dead(game, point("C3", 5))
    await ann.mark_dead(game, point("A1", 5), dead=False)
    await ann.agree(game)


async def test_it_accepts_other_marks_that_leave_the_winner_as_it_was(live, bot):
    ann, game = await disputed(live, bot)
    await ann.mark_dead(game, point("A1", 5), dead=False)
    await ann.agree(game)
    assert str(await until(ann, lambda: game.result)) == "W+0.5"


async def test_it_settles_a_dispute_by_capturing(live, bot):
    ann, game = await disputed(live, bot, Ruleset.CHINESE, kgs_genmove_cleanup=["= A2", "= B1", "= pass"])
    await cheat(ann, game)
    await play_on(ann, game, "pass pass")
    await until(ann, lambda: game.done and game.done.white)
    await ann.agree(game)
    assert (str(game.result), game.position.captures) == ("W+25.5", (0, 1))


async def test_it_never_agrees_that_its_living_stones_are_dead(live, bot):
    ann, game = await disputed(live, bot, Ruleset.CHINESE)
    for _ in range(4):
        await cheat(ann, game)
        await until(ann, lambda: game.done and game.done.white)
        assert point("C3", 5) not in game.dead
    await ann.agree(game)
    assert str(game.result) == "W+0.5"  # but Ann's stone, which it would not capture, lives


async def test_under_japanese_rules_it_neither_fills_its_territory_nor_concedes_a_won_game(live, script, bot):
    wall = [f"= D{row}" for row in range(1, 8)]
    answers = {"genmove": [*wall, "= pass"], "final_status_list": ["= B4"], "kgs_genmove_cleanup": ["= A4"]}
    bot(answers, rules=go.make_rules(7))
    ann = await live.user("ann")
    game = await challenge(ann, black=(await offer_of(ann, "bot")).info.owner, white=ann.user)
    await play_on(ann, game, "E1 E2 E3 E4 E5 E6 E7 B4 pass")
    for _ in range(5):
        await until(ann, lambda: game.done and game.done.black)
        await ann.mark_dead(game, point("B4", 7), dead=False)
        await ann.agree(game)
    await until(ann, lambda: game.done and game.done.black)
    await ann.agree(game)
    assert str(game.result) == "B+1.5"
    assert "kgs-genmove_cleanup black" not in script.heard


@pytest.mark.parametrize("command", ["place_free_handicap", "set_free_handicap"])
async def test_it_does_without_a_handicap_command_that_ends_its_engine(live, script, bot, command):
    bot({command: ["crash"], "genmove": ["= A1", "= A2"]})
    ann = await live.user("ann")
    sides = (
        {"black": (await offer_of(ann, "bot")).info.owner, "white": ann.user} if "place" in command else {}
    )
    game = await challenge(ann, rules=go.make_rules(5, Ruleset.CHINESE, handicap=2), **sides)
    await play_on(ann, game, "C3" if sides else "C3 D4")
    await until(ann, lambda: game.position.move_number >= 3 + bool(sides))
    assert script.heard.count("list_commands") > 1 and not game.result


@pytest.mark.parametrize("answers", [{"genmove": ["crash"]}, {"komi": ["? not that much"]}])
async def test_terms_that_its_engine_cannot_play_cost_one_game_and_not_the_bot(live, bot, answers):
    bot(answers, password="sesame")
    ann = await live.user("ann")
    game = await challenge(ann, rules=go.make_rules(5, komi=999))
    await play_on(ann, game, "C3")
    assert str(await until(ann, lambda: game.result)) == "B+Resign"
    assert "cannot play on these terms" in talk(game)
    assert await offer_of(ann, "bot")


async def test_a_size_that_ends_its_engine_is_declined(live, bot):
    bot({"boardsize": ["=", "crash"]})
    ann = await live.user("ann")
    await challenge(ann, rules=go.make_rules(2))
    assert "cannot play on 2x2" in await anext(m.message async for m in ann if isinstance(m, server.MsgChat))


async def test_it_offers_again_when_its_opponent_walks_away_and_plays_on_when_they_return(live, bot):
    bot({"genmove": ["= A1", "= A2", "= A3", "= A4"]})
    ann, bob = await live.user("ann"), await live.user("bob")
    first = await challenge(ann)
    await play_on(ann, first, "C3")
    await until(ann, lambda: first.my_turn)
    await ann.leave(first)
    second = await challenge(bob)
    await play_on(bob, second, "D4")
    await ann.join(first.channel)
    await play_on(ann, first, "C4")
    await until(ann, lambda: first.position.move_number == 4)
    await until(bob, lambda: second.position.move_number == 2)


async def test_it_claims_a_game_that_was_abandoned(live, bot):
    await live.restart(absence_seconds=1)
    running = bot(games=1, patience=Patience(absence=0.1, retry=0.05))
    ann = await live.user("ann")
    game = await challenge(ann)
    await until(ann, lambda: game.in_play)
    await ann.leave(game)
    await asyncio.wait_for(running, PATIENCE)
    assert str(await until(ann, lambda: game.result)) == "W+Time"


async def test_it_claims_a_game_without_a_clock_whose_opponent_has_stopped_moving(live, bot):
    await live.restart(thinking_seconds=1)
    bot(patience=Patience(absence=0.1, retry=0.05))
    ann = await live.user("ann")
    game = await challenge(ann)
    assert str(await until(ann, lambda: game.result)) == "W+Time"


async def test_a_flood_of_chat_does_not_keep_it_from_moving(live, script, bot):
    bot({"kgs_chat": ["= yes"] * 300, "genmove": ["= A1"]})
    ann = await live.user("ann")
    game = await challenge(ann)
    await until(ann, lambda: "Hello" in talk(game))
    for _ in range(300):
        ann.send(client.MsgChat(name="ann", name2="bot", message="well?"))
    await play_on(ann, game, "C3")
    await until(ann, lambda: game.my_turn)
    assert [line.split()[0] for line in script.heard].index("genmove") < 200


@pytest.mark.parametrize("password", [None, "sesame"])
async def test_it_comes_back_to_its_game_after_the_server_restarts(live, bot, password):
    bot({"genmove": ["= A1", "= A2"]}, password=password)
    ann = await live.user("ann")
    game = await challenge(ann)
    await play_on(ann, game, "C3")
    await until(ann, lambda: game.my_turn)
    await live.restart()
    ann = await live.user("ann", token=ann.token)
    game = await ann.join(game.channel)
    await play_on(ann, game, "C4")
    await until(ann, lambda: game.my_turn)
    assert set(game.position.board.points(Colour.WHITE)) == points("A1 A2", 5)


async def test_when_its_engine_crashes_a_guest_resigns(live, bot):
    running = bot({"genmove": ["crash"]})
    ann = await live.user("ann")
    game = await challenge(ann)
    await play_on(ann, game, "C3")
    with pytest.raises(EngineError, match="exited with status 3"):
        await running
    assert str(await until(ann, lambda: game.result)) == "B+Resign"


async def test_when_its_engine_crashes_an_account_plays_on_at_the_next_start(live, bot):
    running = bot({"genmove": ["crash"]}, password="sesame")
    ann = await live.user("ann")
    game = await challenge(ann)
    await play_on(ann, game, "C3")
    with pytest.raises(EngineError):
        await running
    bot({"genmove": ["= A1"]}, password="sesame")
    await until(ann, lambda: game.position.move_number == 2)


async def test_a_guest_whose_name_is_taken_finds_a_free_one(live, bot):
    other = await live.user("Scripted")
    bot(name=None)
    assert await offer_of(other, "Scripted-2")


async def test_it_takes_up_only_the_named_opponents_offer(live, bot):
    ann, bob = await live.user("ann"), await live.user("bob")
    passed_over, offer = await ann.offer(SMALL), await bob.offer(SMALL)
    bot({"genmove": ["= A1"]}, accept=True, opponent="BOB")
    await until(bob, lambda: offer.challenges)
    await bob.accept(offer)
    await until(bob, lambda: offer.my_turn)
    assert (offer.opponent, passed_over.challenges) == ("bot", {})


async def test_the_engine_answers_chat_from_people_but_not_from_robots(live, script, bot):
    bot({"kgs_chat": ["= one", "= two"]})
    ann, robot = await live.user("ann"), await live.user("robot", program="bot")
    await offer_of(robot, "bot")
    await robot.say("bot", "beep")
    await ann.say("bot", "hello")
    assert (
        await anext(m.message async for m in ann if isinstance(m, server.MsgChat) and m.name == "bot")
        == "one"
    )
    game = await challenge(ann)
    await until(ann, lambda: "Hello" in talk(game))
    await ann.say(game, "have fun")
    await until(ann, lambda: "two" in talk(game))
    assert [line for line in script.heard if "chat" in line] == [
        "kgs-chat private ann hello",
        "kgs-chat game ann have fun",
    ]
