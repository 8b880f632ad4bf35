"""Databases of earlier versions, copies, and full disks."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.games.kgs.server.club import START, Club, of, play, times
from tests.support import ROOT, SCRIPTS, run
from wirebook.games.kgs import kgsd
from wirebook.games.kgs.client import password_number
from wirebook.games.kgs.server import StorageError, Store, storage
from wirebook.games.kgs.server.storage import FILE_NAME, migrations, store
from wirebook.protocols import kgs
from wirebook.protocols.kgs import client, server

VERSION_1 = ROOT / "tests" / "data" / "kgs" / "kgsd-1.sqlite3"
RATED, IN_STUDY, BOARD, UNFINISHED, GUESTS = (
    round((START + after) * 1000) for after in (0, 200, 400, 600, 610)
)
GUESTS_TOKEN = 4303155821359152237


@pytest.fixture
def old_data(tmp_path):
    (tmp_path / "old").mkdir()
    shutil.copy(VERSION_1, tmp_path / "old" / FILE_NAME)
    return tmp_path / "old"


def log_in(club, name):
    return club.guest(name, password=password_number(f"{name}'s password"))


def test_a_database_of_version_1_opens_whole(old_data):
    club = Club(old_data, now=START + 800)
    ann, bob, dan = (log_in(club, name) for name in ("ann", "bob", "dan"))
    assert [(memo.name, memo.message) for memo in of(server.Memo, dan.heard)] == [
        ("Ann", "Club night is on Monday."),
        ("bob", "Bring the clock."),
    ]
    profile = of(server.Userinfo, ann.heard)[0]
    assert (profile.realname, profile.email) == ("Ann 安", "ann@example.org")
    assert kgs.UserFlag.ADMIN | kgs.UserFlag.RANKED in profile.user.flags
    assert bob.send(client.ReqPic(name="ann"))[0].data == b"\xff\xd8\xff picture"
    assert {room.info.name for room in bob.state.rooms.values()} == {"Main", "Study"}

    past = {game.timestamp: game.score for game in ann.send(client.ReqGameRecord(name="ann"))[0].games}
    assert past == {RATED: 49, IN_STUDY: 16385, BOARD: kgs.Outcome.UNKNOWN, UNFINISHED: kgs.Outcome.ADJOURNED}
    for game, words in ((RATED, b"RE[B+24.5]"), (RATED, b"too close to the edge"), (BOARD, b"the centre")):
        assert words in club.core.sgf(game, None)

    [game] = ann.state.unfinished
    ann.join(game.channel), bob.join(game.channel)
    assert (times(bob), bob.comments(game.channel)) == ((83, 87), "")
    play(game.channel, ann, bob, (6, 2))
    bob.resign(game.channel)
    assert (game.position.move_number, ann.comments(game.channel)) == (4, "cat [-]: not for the players\n")
    gus = club.guest("gus", password=GUESTS_TOKEN)
    [game] = gus.state.unfinished
    gus.join(game.channel)
    assert (gus.game_id(game.channel), game.position.move_number) == (GUESTS, 3)


def test_a_migration_is_taken_whole_or_not_at_all_and_never_by_a_reader(old_data, monkeypatch):
    def with_steps(*more):
        for module in (migrations, store):
            monkeypatch.setattr(module, "STEPS", [*released, *more])

    def state():
        with closing(sqlite3.connect(old_data / FILE_NAME)) as db:
            return migrations.version_of(db), db.execute("SELECT count(*) FROM memos").fetchone()[0]

    released = migrations.STEPS
    with_steps("DELETE FROM memos", "not SQL")
    with pytest.raises(StorageError, match="syntax error"):
        Store(old_data)
    with_steps("DELETE FROM memos")
    with closing(Store(old_data, read_only=True)) as reader:
        assert reader.accounts.memos(reader.accounts.find("dan")) == []
    assert state() == (1, 2)
    Store(old_data).close()
    assert state() == (len(released) + 1, 0)


@pytest.mark.parametrize("members", [1, 100])
def test_a_file_that_was_parted_from_its_log_is_refused_but_can_be_salvaged(tmp_path, members):
    club, copy = Club(tmp_path / "data"), tmp_path / "copy"
    for number in range(members):
        club.member(f"user{number}").drop()
    shutil.copytree(tmp_path / "data", tmp_path / "whole")
    assert Store(tmp_path / "whole").accounts.count() == members
    copy.mkdir()
    shutil.copy(tmp_path / "data" / FILE_NAME, copy)
    for _ in range(2):
        with pytest.raises(StorageError, match=r"latest changes are in kgsd\.sqlite3-wal, which is missing"):
            Store(copy)
    assert "without the changes" in run("kgsd", "backup", tmp_path / "saved", "--data", copy).stdout
    assert members // 2 <= Store(tmp_path / "saved").accounts.count() <= members


def test_a_copy_that_sqlite_made_of_a_running_server_is_whole(tmp_path):
    Club(tmp_path / "data").member("ann")
    with closing(sqlite3.connect(tmp_path / "data" / FILE_NAME)) as db:
        db.execute("VACUUM INTO ?", (str(tmp_path / FILE_NAME),))
    assert Store(tmp_path).accounts.count() == 1


@pytest.mark.parametrize("main_file", [None, b""])
def test_a_log_without_its_file_is_kept_and_starts_no_new_server(tmp_path, main_file):
    (log := tmp_path / f"{FILE_NAME}-wal").write_bytes(b"commits")
    if main_file is not None:
        (tmp_path / FILE_NAME).write_bytes(main_file)
    with pytest.raises(StorageError):
        Store(tmp_path)
    assert log.read_bytes() == b"commits"


def test_another_programs_database_is_not_taken_for_a_new_one(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db:
        db.execute("PRAGMA journal_mode = WAL")
    with pytest.raises(StorageError, match="holds no kgsd data"):
        Store(tmp_path)


@pytest.mark.parametrize("command", [["backup", "new", "--data", "old"], ["--port", "0", "--data", "new"]])
def test_a_full_disk_leaves_no_database_that_is_half_made(old_data, command):
    resource = pytest.importorskip("resource")
    result = subprocess.run(
        [SCRIPTS / "kgsd", *command],
        cwd=old_data.parent,
        capture_output=True,
        text=True,
        timeout=60,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000 * 2)),
    )
    assert (result.returncode, result.stderr[:12]) == (1, "kgsd: cannot"), result.stderr
    assert {path.name for path in old_data.parent.glob("new/*")} <= {"kgsd.lock"}
    assert not storage.back_up(old_data, old_data.parent / "new")
    assert Store(old_data.parent / "new").accounts.count() == 4


def test_a_read_only_folder_is_read_without_a_write(old_data, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions alone do not bind root
    old_data.chmod(0o500)
    for command in ("export", "backup"):
        monkeypatch.setattr(sys, "argv", ["kgsd", command, str(tmp_path / command), "--data", str(old_data)])
        kgsd.main()
    old_data.chmod(0o700)
    assert {int(path.stem) for path in (tmp_path / "export").iterdir()} == {RATED, BOARD, UNFINISHED, GUESTS}
    assert [path.read_bytes() for path in old_data.iterdir()] == [VERSION_1.read_bytes()]


def test_the_file_limit_rises_on_a_system_that_refuses_its_own_hard_limit(monkeypatch):
    resource, granted = pytest.importorskip("resource"), []

    def as_macos(_, limits):
        if limits[0] > 10_240:
            raise ValueError("current limit exceeds maximum limit")
        granted.append(limits[0])

    monkeypatch.setattr(resource, "getrlimit", lambda _: (256, 2**63 - 1))
    monkeypatch.setattr(resource, "setrlimit", as_macos)
    kgsd._allow_many_sockets(10_000)
    assert granted == [10_240]


def test_a_private_rooms_games_stay_for_its_members_while_it_lasts(old_data):
    club = Club(old_data, now=START + 800)
    ann, cat, dan = (log_in(club, name) for name in ("ann", "cat", "dan"))

    def sees(visitor):
        listed = IN_STUDY in [
            game.timestamp for game in visitor.send(client.ReqGameRecord(name="bob"))[0].games
        ]
        assert bool(club.core.sgf(IN_STUDY, visitor.state.token)) == listed
        return listed

    assert (sees(cat), sees(dan)) == (True, False)
    [study] = (room.channel for room in ann.state.rooms.values() if room.info.name == "Study")
    ann.command("close Study")
    club.store.set_counter("channel", study - 1)
    assert dan.make_room("Mine", private=True) == study
    assert (sees(ann), sees(cat), sees(dan)) == (True, False, False)
