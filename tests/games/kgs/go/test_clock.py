import math

import pytest

from wirebook.games.kgs import go
from wirebook.protocols.kgs import Colour, Timesys

BLACK, WHITE = Colour.BLACK, Colour.WHITE
ABSOLUTE = go.make_rules(timesys=Timesys.ABSOLUTE, time=60)
BYO_YOMI = go.make_rules(timesys=Timesys.BYO_YOMI, time=60, interval=10, count=3)
CANADIAN = go.make_rules(timesys=Timesys.CANADIAN, time=60, interval=30, count=3)


def thinking(rules, *durations):
    """Black's reading after each move, and how long the next may take."""
    clocks, readings = go.Clocks(rules), []
    for seconds in durations:
        clocks.start(BLACK, 1000)
        readings.append(clocks.moved(BLACK, 1000 + seconds))
    clocks.start(BLACK, 0)
    return readings, clocks.deadline


def test_no_clock_never_runs_out():
    assert thinking(go.make_rules(), 1e9) == ([(0, 0)], math.inf)


def test_absolute_time_only_goes_down():
    assert thinking(ABSOLUTE, 10, 0.1234) == ([(50, 0), (49.877, 0)], 49.877)


def test_byo_yomi_spends_a_period_only_on_a_move_that_outlasts_it():
    assert thinking(BYO_YOMI, 55, 9, 9.999, 10.5, 19) == ([(35, 3), (30, 3), (30, 3), (20, 2), (10, 1)], 10)


def test_one_long_move_can_spend_main_time_and_several_periods():
    assert thinking(BYO_YOMI, 85) == ([(10, 1)], 10)


def test_canadian_time_counts_stones_once_main_time_is_over():
    assert thinking(CANADIAN, 50) == ([(10, 0)], 40)
    assert thinking(CANADIAN, 50, 15, 20, 4, 1) == ([(10, 0), (25, 2), (5, 1), (30, 3), (29, 2)], 29)


def test_overtime_without_main_time():
    canadian = go.make_rules(timesys=Timesys.CANADIAN, interval=30, count=1)
    assert thinking(canadian, 29) == ([(30, 1)], 30)
    assert thinking(go.make_rules(timesys=Timesys.BYO_YOMI, interval=5, count=1), 4) == ([(5, 1)], 5)


def test_only_the_running_clock_loses_time():
    clocks = go.Clocks(ABSOLUTE)
    assert clocks.deadline == math.inf
    clocks.start(BLACK, 100)
    clocks.start(WHITE, 110)
    assert (clocks.reading(BLACK, 115), clocks.reading(WHITE, 115), clocks.deadline) == (
        (50, 0),
        (55, 0),
        170,
    )
    clocks.stop(120)
    assert (clocks.reading(WHITE, 999), clocks.deadline) == ((50, 0), math.inf)


@pytest.mark.parametrize("rules", [ABSOLUTE, BYO_YOMI, CANADIAN])
def test_a_flag_that_has_fallen_reads_zero(rules):
    clocks = go.Clocks(rules)
    clocks.start(BLACK, 0)
    assert clocks.reading(BLACK, clocks.deadline - 1).time == 1
    assert clocks.reading(BLACK, clocks.deadline + 100).time == 0


@pytest.mark.parametrize("rules", [ABSOLUTE, BYO_YOMI, CANADIAN])
@pytest.mark.parametrize("elapsed", [5, 59.5, 65, 77])
def test_saved_readings_restore_the_clocks(rules, elapsed):
    clocks = go.Clocks(rules)
    clocks.start(BLACK, 0)
    restored = go.Clocks(rules, clocks.reading(BLACK, elapsed), clocks.reading(WHITE, elapsed))
    restored.start(BLACK, 5000)
    assert restored.deadline - 5000 == max(0, clocks.deadline - elapsed)
    assert restored.moved(BLACK, 5002) == clocks.moved(BLACK, elapsed + 2)


@pytest.mark.parametrize("rules", [ABSOLUTE, BYO_YOMI, CANADIAN])
@pytest.mark.parametrize("now", [10, 59])
def test_added_time_puts_the_deadline_off(rules, now):
    clocks = go.Clocks(rules)
    clocks.start(BLACK, 0)
    deadline = clocks.deadline
    clocks.add_time(BLACK, 100, now)
    assert clocks.deadline == deadline + 100


def test_time_added_in_overtime_outlasts_the_move():
    clocks = go.Clocks(BYO_YOMI, go.Reading(20, 2))
    clocks.add_time(BLACK, 60, now=0)
    clocks.start(BLACK, 0)
    assert clocks.moved(BLACK, 5) == (75, 2)


def test_no_gift_makes_a_clock_too_long_for_the_wire():
    clocks = go.Clocks(BYO_YOMI)
    clocks.add_time(WHITE, 2**32 - 1, now=0)
    assert clocks.reading(WHITE, 0) == (30 * 24 * 3600, 3)


@pytest.mark.parametrize(
    ("rules", "reading", "face"),
    [
        (BYO_YOMI, (45, 3), (15, 0)),
        (BYO_YOMI, (30, 3), (10, 3)),
        (BYO_YOMI, (14, 2), (4, 2)),
        (BYO_YOMI, (64, 1), (64, 1)),  # a minute was added to the last period
        (CANADIAN, (12, 2), (12, 2)),
    ],
)
def test_a_reading_as_a_player_sees_it(rules, reading, face):
    assert go.Reading(*reading).face(rules) == face
