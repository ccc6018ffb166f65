"""Unusable input gets one line and status 2, before anything is downloaded or built."""

import json
import sys

import pytest

from fulmine import cli
from fulmine.launch import session
from fulmine.model import Kind, Model
from fulmine_gateway.identity.registry import Registry
from fulmine_gateway.identity.state import State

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
    "run plain.elf --load-snapshot notes.txt": "not a snapshot",
    "run plain.elf --load-snapshot qemu.bin": "needs --emulator qemu",
    "run eg": "aerial, eeg, face",
    "run main.c": "give the folder",
    "run eeg --define A=1;B": "without ;",
    "run eeg --define F(x)=x": "NAME=VALUE",
    "run eeg --platform absent.repl": "no such platform",
    "run eeg --tune quantum=0": "quantum is 1 to",
    "run eeg --tune quantum=1ms": "quantum is 1 to",
    "run eeg --tune script=absent": "no such script",
    "demo --tune mips=1": "no setting 'mips'",
    "demo --emulator qemu --tune quantum=100": "no setting 'quantum'",
    "run plain.elf --input notes.xlsx": "nor named .csv",
    "run eeg --device other.json": "did not enrol it",
    "demo --device other.json": "did not enrol it",
    "demo --device other.json --broker mqtts://localhost:8883": "HOST:PORT",
    "demo --device odd.json": "'server_name' is not a host's name",
    "demo eeg --input empty": "but a folder",
    "demo keywords --model a.tflite": "`fulmine nn compile` makes one",
    "demo keywords": "give --input",
    "demo keywords --input notes.txt": "not a readable sound",
    "demo aerial --payload raw": "not an option",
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
    for name in ("notes.txt", "notes.edf", "notes.xlsx", "main.c", "a.tflite"):
        (tmp_path / name).write_text("some notes\n")
    (tmp_path / "face.fmdl").write_bytes(Model(Kind.FACE, []).to_bytes())
    (tmp_path / "qemu.bin").write_bytes(b"QEVM\0\0\0\3")
    # A device whose stack was deleted, and then made anew in the same place.
    anew = State(tmp_path / "state")
    device = Registry(State(tmp_path / "earlier")).add("bed-4") | {"state": str(anew.path)}
    (tmp_path / "other.json").write_text(json.dumps(device))
    (tmp_path / "odd.json").write_text(json.dumps(device | {"server_name": "localhost "}))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["fulmine", *command.split()])
    monkeypatch.setattr(session, "stop_on_signals", lambda: None)
    with pytest.raises(SystemExit) as end:
        cli.main()
    (line,) = capfd.readouterr().err.splitlines()
    assert (end.value.code, cause in line) == (2, True), line
    assert not (tmp_path / "cache").exists()
