"""Unusable input gets one line and status 2, before anything is downloaded or built."""

import sys

import pytest

from fulmine import cli
from fulmine.launch import session
from fulmine.model import Kind, Model

CASES = {
    "run absent.elf": "absent.elf: no such firmware",
    "run notes.txt": "not an ELF file",
    "run empty": "holds no C sources",
    "run plain.elf --input absent.csv": "absent.csv",
    "run plain.elf --model notes.txt": "not a Fulmine model",
    "run plain.elf --device notes.txt": "notes.txt",
    "run plain.elf --device absent.json": "absent.json",
    "run plain.elf --timeout 0": "--timeout",
    "run plain.elf --seed -1": "--seed",
    "run plain.elf --set payload": "KEY=VALUE",
    "run plain.elf --report empty": "cannot write empty",
    "run plain.elf --report plain.elf": "already uses",
    "run plain.elf --save-snapshot s.bin": "--save-at",
    "run plain.elf --load-snapshot absent": "no such snapshot",
    "run plain.elf --state notes.txt": "notes.txt",
    "run plain.elf --power-cut 0": "--power-cut",
    "demo eeg --payload crop": "components or raw",
    "demo ecg": "there are: ",
    "demo eeg --input notes.edf": "notes.edf",
    "demo eeg --model face.fmdl": "not EEG",
    "demo eeg --firmware notes.txt": "not an ELF file",
}


@pytest.mark.parametrize(("command", "cause"), CASES.items(), ids=CASES)
def test_refusal(command, cause, assemble, tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("FULMINE_CACHE", str(tmp_path / "cache"))
    assemble()
    (tmp_path / "empty").mkdir()
    for name in ("notes.txt", "notes.edf"):
        (tmp_path / name).write_text("some notes\n")
    (tmp_path / "face.fmdl").write_bytes(Model(Kind.FACE, []).to_bytes())
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["fulmine", *command.split()])
    monkeypatch.setattr(session, "stop_on_signals", lambda: None)
    with pytest.raises(SystemExit) as end:
        cli.main()
    (line,) = capfd.readouterr().err.splitlines()
    assert (end.value.code, cause in line) == (2, True), line
    assert not (tmp_path / "cache").exists()
