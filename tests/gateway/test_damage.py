"""Damaged frames and tables, a full disk, and a folder that cannot be written."""

import shutil
import subprocess
from contextlib import contextmanager

import httpx
import numpy as np
import pyedflib
import pytest
from sqlalchemy import select, text, update

from fulmine_gateway.features.faces.people import People, portrait_in
from fulmine_gateway.payloads.face import encode
from fulmine_gateway.service.stack import serve
from fulmine_gateway.storage.archive import Archive
from fulmine_gateway.storage.ledger import Ledger
from fulmine_gateway.storage.schema import frames
from support.cli import OBEY_MODES, fulmine, wait_for
from support.faces import astronaut, crops_of, frame_of
from support.feed import HOP, Feed, noise


def damage(archive, *sequences):
    for row in archive.rows(select(frames).where(frames.c.sequence.in_(sequences))):
        altered = row.data[:60] + bytes([row.data[60] ^ 1]) + row.data[61:]
        with archive.database.writing() as connection:
            connection.execute(update(frames).where(frames.c.id == row.id).values(data=altered))


@pytest.mark.parametrize(
    ("damaged", "missing", "first", "end", "gaps"),
    [
        ([5], [], 0, 13, []),
        ([5, 6, 7], [], 0, 13, [(3.0, 1.0)]),
        ([4, 7], [5, 6], 0, 13, [(2.5, 1.5)]),
        ([0, 1, 11], [], 2, 12, []),
    ],
)
def test_an_export_skips_damaged_frames(
    state, archive, feed, command, tmp_path, damaged, missing, first, end, gaps
):
    codes = noise(12)
    feed.windows(codes, [n for n in range(12) if n not in missing])
    damage(archive, *damaged)
    state.remember(database=archive.database.address)
    result = command("export", "node-1", tmp_path / "out.edf")
    assert (result.returncode, f"damaged frames: {len(damaged)};" in result.stderr) == (0, True)

    with pyedflib.EdfReader(str(tmp_path / "out.edf")) as file:
        signal, notes = file.readSignal(0), list(zip(*file.readAnnotations(), strict=True))
    assert [(onset, length) for onset, length, what in notes if what == "gap"] == gaps
    assert "damaged" in [what for *_, what in notes]
    expected = codes[0, first * HOP : end * HOP].copy()
    for onset, length in gaps:
        expected[int(onset * 256) : int((onset + length) * 256)] = 0
    np.testing.assert_allclose(signal, expected, atol=1)


def test_a_person_is_deleted_past_a_damaged_frame(state, command):
    (her,) = crops_of(frame_of(astronaut()))
    with serve(state) as stack:
        feed = Feed(stack.archive, "node-1")
        feed.take(*(feed.frame(n, encode(her), kind=2) for n in range(3)))
        damage(stack.archive, 1)
        People(state).enrol("Eileen", [portrait_in(astronaut(), "")])
        assert len(get(stack, "/api/v1/devices/node-1/faces").json()["faces"]) == 2
    result = command("person", "delete", "Eileen")
    assert ("frames: 2" in result.stdout, "damaged frames: 1" in result.stderr) == (True, True)
    assert People(state).all() == []


def get(stack, path):
    headers = {"Authorization": f"Bearer {stack.endpoints.token}"}
    return httpx.get(stack.endpoints.http_url + path, headers=headers, trust_env=False, timeout=60)


def verdicts(stack):
    return get(stack, "/healthz").status_code, "\nfulmine_storing 1" in get(stack, "/metrics").text


@contextmanager
def full_disk(monkeypatch):
    """SQLite's limit on pages gives the error of a full disk."""
    store = Ledger.store_frames

    def store_without_room(ledger):
        ledger.connection.exec_driver_sql("PRAGMA max_page_count = 1")
        try:
            return store(ledger)
        finally:
            ledger.connection.exec_driver_sql(f"PRAGMA max_page_count = {2**30}")

    with monkeypatch.context() as patch:
        patch.setattr(Ledger, "store_frames", store_without_room)
        yield


def test_health_and_metrics_tell_of_a_full_disk(stack, new_feed, new_node, monkeypatch):
    feed = new_feed()
    node = new_node(feed.device)
    assert verdicts(stack) == (200, True)
    with full_disk(monkeypatch):
        node.publish(feed.frame(0, bytes(100_000)))
        wait_for(lambda: verdicts(stack) == (503, False))
        assert node.acknowledged == set()
    wait_for(lambda: node.acknowledged)
    assert verdicts(stack) == (200, True)


@pytest.mark.parametrize("part", ["frames", "devices", "frames_identity"])
def test_health_and_metrics_tell_of_a_corrupt_table(state, connect, part):
    with Archive.open(state) as archive:
        feed = Feed(archive, "node-1")
        feed.windows(noise(3))
        with archive.database.reading() as connection:
            query = text("SELECT rootpage FROM sqlite_master WHERE name = :part")
            page = connection.scalar(query, {"part": part})
    with state.sqlite.open("r+b") as file:
        file.seek((page - 1) * 32768)
        file.write(b"\xff" * 100)
    with serve(state) as stack:
        if part == "frames_identity":  # only a write meets this index
            connect(feed.device, stack.endpoints.mqtt_port).publish(feed.frame(3))
        wait_for(lambda: verdicts(stack) == (503, False))


@pytest.mark.parametrize("log", ["closed", "left by a crash", "without its index"])
def test_reading_commands_work_on_a_read_only_folder(state, tmp_path, log):
    copy = tmp_path / "copy"
    with serve(state) as stack:
        Feed(stack.archive, "node-1").windows(noise(9))
        shutil.copytree(state.path, copy)
    if log == "closed":
        copy = state.path
    elif log == "without its index":
        (copy / "gateway.db-shm").unlink()
    subprocess.run(["chmod", "-R", "a-w", copy], check=True)
    before = {path: path.read_bytes() for path in copy.rglob("*") if path.is_file()}

    def run(line):
        return fulmine(*line.split(), "--state", copy, prefix=OBEY_MODES, cwd=tmp_path)

    lines = ["export node-1 out.edf", "backup saved"]
    if log == "closed":
        lines += ["device list", "device show node-1 --out d.json", "person list", "ota status"]
        assert run("device revoke node-1").returncode != 0
    results = [run(line) for line in lines]
    assert [(result.returncode, result.stderr) for result in results] == [(0, "")] * len(lines)
    assert ": 5 s," in results[0].stdout
    assert before == {path: path.read_bytes() for path in copy.rglob("*") if path.is_file()}
