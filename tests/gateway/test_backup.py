"""`backup` and `restore`, and a state folder that has lost its database."""

import gzip
import io
import sqlite3
import subprocess
import tarfile
from itertools import count

import pytest
from sqlalchemy import delete, select, text

from fulmine_base.errors import InputError
from fulmine_gateway.features import backup
from fulmine_gateway.identity.state import State
from fulmine_gateway.service.stack import Options, serve
from fulmine_gateway.service.workers import repeating
from fulmine_gateway.storage import schema
from fulmine_gateway.storage.archive import Archive
from support.cli import FULMINE, wait_for
from support.feed import Feed, noise


def saved(state, archive):
    file = io.BytesIO()
    backup.write(state, archive.database, file, state.path)
    return file.getvalue()


def tables(archive):
    every = schema.metadata.sorted_tables
    return [archive.rows(select(table).order_by(*table.primary_key)) for table in every]


@pytest.mark.parametrize("turns", [4, pytest.param(20, marks=pytest.mark.soak)])
def test_backups_during_ingest_hold_all_that_was_acknowledged(
    state, backend, connect, tmp_path, turns
):
    def payload(sequence):
        return sequence.to_bytes(4) * 500

    with serve(state, Options(database=backend())) as stack:
        feed, numbers = Feed(stack.archive, "node-1"), count()
        node = connect(feed.device, stack.endpoints.mqtt_port)

        def send():
            sequence = next(numbers)
            node.publish(feed.frame(sequence, payload(sequence)))

        backups, acknowledged = [], set()
        with repeating("node", send, 0.005):
            for _ in range(turns):
                wait_for(lambda last=acknowledged: len(node.acknowledged) > len(last))
                acknowledged = node.acknowledged.copy()
                backups.append((acknowledged, saved(state, stack.archive)))

    for turn, (acknowledged, content) in enumerate(backups):
        backup.restore(io.BytesIO(content), tmp_path / str(turn), backend() if turn % 2 else None)
        with Archive.open(State(tmp_path / str(turn))) as archive:
            frames = {(1, f.sequence): f.payload for f in archive.payloads("node-1", 1)}
            assert archive.counters("node-1").stored == len(frames)
        assert frames.keys() >= acknowledged
        assert all(content == payload(sequence) for (_, sequence), content in frames.items())


def test_a_restored_folder_is_whole_private_and_goes_on(state, backend, command, tmp_path):
    url, file, new = backend(), tmp_path / "backup", State(tmp_path / "new 100%")
    (state.path / "nodes/a").mkdir(parents=True)
    (state.path / "nodes/a/fram.bin").write_bytes(b"waiting")
    with serve(state, Options(database=url)) as stack:
        feed = Feed(stack.archive, "node-1")
        feed.windows(noise(9), [0, 1, 5], marked=[1])
        feed.windows(noise(9), marked=[1], stream=2**64 - 1)
        feed.status(20, os="zephyr")
        with stack.archive.database.writing() as connection:
            connection.execute(delete(schema.alerts).where(schema.alerts.c.id == 2))
        before = tables(stack.archive)
        for _ in range(2):
            assert command("backup", file).returncode == 0
    target = ["--database", backend()] if url else []
    assert command("restore", file, *target, state=new).returncode == 0

    assert (new.token(), (new.path / "nodes/a/fram.bin").read_bytes()) == (
        state.token(),
        b"waiting",
    )
    assert [path for path in (file, *new.path.rglob("*")) if path.stat().st_mode & 0o077] == []
    with serve(new) as stack:
        assert tables(stack.archive) == before
        Feed(stack.archive, "node-1").windows(noise(2), marked=[0], stream=3)
        assert [row.id for row in stack.archive.rows(select(schema.alerts))] == [1, 3]
    with Archive.open(state) as original:
        assert tables(original) == before
    again = command("restore", file, state=new)
    assert (again.returncode, "not empty" in again.stderr) == (2, True)
    if url:
        again = command("restore", file, *target, state=State(tmp_path / "third"))
        assert (again.returncode, "not empty" in again.stderr) == (2, True)


def test_a_backup_passes_through_a_pipe(state, tmp_path):
    with Archive.open(state) as archive:
        Feed(archive, "node-1").windows(noise(3))
    line = '"$0" backup - --state "$1" | "$0" restore - --state "$2"'
    subprocess.run(["sh", "-c", line, FULMINE, state.path, tmp_path / "new"], check=True)
    with Archive.open(State(tmp_path / "new")) as archive:
        assert len(list(archive.payloads("node-1", 1))) == 3


def with_member(content, name):
    file = io.BytesIO(gzip.decompress(content))
    with tarfile.open(fileobj=file, mode="a") as archive:
        archive.addfile(tarfile.TarInfo(name))
    return gzip.compress(file.getvalue())


@pytest.mark.parametrize(
    "spoil",
    [
        lambda content: content[:-5],
        lambda content: content[:90_000] + bytes([content[90_000] ^ 1]) + content[90_001:],
        lambda _: b"",
        lambda _: b"some notes",
        lambda content: with_member(content, "keys/../../outside"),
    ],
    ids=["cut", "flipped", "empty", "text", "escaping"],
)
def test_a_spoilt_backup_restores_nothing(state, tmp_path, spoil):
    with Archive.open(state) as archive:
        content = spoil(saved(state, archive))
    with pytest.raises(InputError, match="not a backup"):
        backup.restore(io.BytesIO(content), tmp_path / "new", None)
    assert list((tmp_path / "new").iterdir()) == []


@pytest.mark.parametrize("loss", ["deleted", "cut", "without tables"])
def test_a_lost_database_is_no_fresh_start(state, command, loss):
    with serve(state):
        pass
    state.sqlite.unlink()
    if loss == "cut":
        state.sqlite.touch()
    elif loss == "without tables":
        sqlite3.connect(state.sqlite, isolation_level=None).execute("VACUUM").connection.close()
    listed = command("device", "list")
    assert (listed.returncode, "missing or empty" in listed.stderr) == (2, True)
    with pytest.raises(InputError, match="missing or empty"), serve(state):
        pass
    assert state.sqlite.exists() == (loss != "deleted")
    with serve(state, Options(new_database=True)) as stack:
        assert stack.archive.streams("node-1") == []


@pytest.mark.slow
def test_an_emptied_server_is_no_fresh_start_but_another_one_is(state, postgres):
    url = postgres.new_database()
    with serve(state, Options(database=url)):
        pass
    with Archive.open(state) as archive, archive.database.writing() as connection:
        connection.execute(text("DROP SCHEMA public CASCADE; CREATE SCHEMA public"))
    with pytest.raises(InputError, match="missing or empty"), serve(state, Options(database=url)):
        pass
    with serve(state, Options(database=postgres.new_database())) as stack:
        assert stack.archive.streams("node-1") == []


def test_a_lost_authority_is_not_replaced(state, command, tmp_path):
    command("device", "add", "a", "--out", tmp_path / "a.json")
    (state.keys / "ca.crt").unlink()
    key = (state.keys / "ca.key").read_bytes()
    result = command("device", "add", "b", "--out", tmp_path / "b.json")
    assert (result.returncode, (state.keys / "ca.key").read_bytes()) == (2, key)
