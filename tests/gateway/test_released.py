"""What the first release stored opens whole. Its own code makes it, taken from git history."""

import json

import numpy as np
import pytest

from fulmine import model
from fulmine.eeg import detector
from fulmine_gateway.features.faces.cascade import Cascade
from fulmine_gateway.features.faces.erasure import erase
from fulmine_gateway.features.faces.people import People
from fulmine_gateway.features.updates import rollouts
from fulmine_gateway.service.stack import serve
from support import released
from support.cli import OBEY_MODES, fulmine, wait_for
from support.faces import astronaut, frame_of

pytestmark = pytest.mark.slow

# Runs in both releases, given their `stack`: all that the API shows.
READ = """
import hashlib, httpx
headers = {"Authorization": f"Bearer {stack.endpoints.token}"}
api = httpx.Client(base_url=f"{stack.endpoints.http_url}/api/v1/", headers=headers, trust_env=False)
lists = ["alerts", "people", "rollouts", "devices/gone/frames"]
lists += [f"devices/bed/{name}" for name in ("frames", "streams", "faces", "labels", "rejections")]
lists += [f"devices/bed/streams/{1:016x}/{name}" for name in ("gaps", "eeg")]
seen = {path: api.get(path).raise_for_status().json() for path in lists}
seen["devices"] = [each | {"state": 0} for each in api.get("devices").json()["devices"]]
files = [f"devices/bed/streams/{1:016x}/eeg.edf", "people/Eileen/portrait"]
for name in ("bed", "gone"):
    frames = f"devices/{name}/frames"
    files += [f"{frames}/{frame['path']}" for frame in seen[frames]["frames"]]
seen |= {p: hashlib.sha256(api.get(p).raise_for_status().content).hexdigest() for p in files}
api.close()
"""
FILL = """
import json, sys
from fulmine_gateway.faces.people import People, portrait_in
from fulmine_gateway.model import Kind, Model
from fulmine_gateway.payloads import face, label
from fulmine_gateway.stack import Options, serve
from fulmine_gateway.state import State
from fulmine_gateway.updates import package, rollouts
from support.faces import astronaut, crops_of, frame_of
from support.feed import Feed, noise
from support.waiting import wait_until

state = State(sys.argv[1])
People(state).enrol("Eileen", [portrait_in(astronaut(), "")])
with serve(state, Options(database=sys.argv[2] or None)) as stack:
    archive = stack.archive
    bed, gone = Feed(archive, "bed"), Feed(archive, "gone")
    bed.windows(noise(30), [*range(10), *range(14, 30)], marked=[3, 4])
    bed.status(30, os="zephyr")
    archive.registry.rotate("bed")
    bed = Feed(archive, "bed")
    sighting = face.encode(crops_of(frame_of(astronaut()))[0])
    verdict = label.encode(label.Verdict(1, 1, (label.Label(2, 0.5, "cat"),)))
    bed.take(bed.frame(0, sighting, stream=2, kind=2), b"x")
    bed.take(bed.frame(1, verdict, stream=2, kind=3))
    gone.take(gone.frame(2**64 - 1))
    archive.registry.revoke("gone")
    update = package.check(Model(Kind.EEG, [], 2).to_bytes(), None)
    rollouts.start(archive, update, "bed", 1)
    wait_until(lambda: rollouts.get(archive, 1).devices[0].state == "offered")
    exec(sys.argv[3])
print(json.dumps([seen, bed.device]))
"""
MODELS = """
import json
from pathlib import Path
import numpy as np
from fulmine import model
from fulmine.eeg import detector, features
from fulmine.inputs import synthetic
from support.eeg import write_edf
from support.faces import CASCADE, astronaut, frame_of
from support.networks import NETWORKS
from edfio import EdfAnnotation, EdfSignal
from fulmine.cli import build_app

def run(*arguments):
    build_app()(list(arguments), standalone_mode=False)

samples = next(synthetic.recording().blocks())
signals = [EdfSignal(row, 256, label="Cz", physical_dimension="uV") for row in samples.T]
write_edf(Path("night.edf"), signals, [EdfAnnotation(12, 20, "seizure")])
run("train", "eeg", "night.edf", "--out", "eeg.fmdl")
found = features.extract([samples])
np.save("features.npy", found)
np.save("scores.npy", detector.from_model(model.load(Path("eeg.fmdl")), 23).scores(found))

Path("face.fmdl").write_bytes(CASCADE.to_model(3).to_bytes())
faces = [[*face.box, face.score] for face in CASCADE.detect(frame_of(astronaut()))]
Path("faces.json").write_text(json.dumps(faces))

net = NETWORKS["short signal"]()
Path("net.onnx").write_bytes(net.model().SerializeToString())
np.save("inputs.npy", net.inputs(4))
run("nn", "compile", "net.onnx", "--out", "net.fmdl", "--calibrate", "inputs.npy")
"""


def holds(new, old):
    """Later releases may add keys."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_its_state_folder_shows_the_same_and_takes_its_devices_frames(state, backend, connect):
    before, device = json.loads(released.python(FILL, state.path, backend() or "", READ).stdout)
    assert [face["person"] for face in before["devices/bed/faces"]["faces"]] == ["Eileen"]
    with serve(state) as stack:
        scope = {"stack": stack}
        exec(READ, scope)
        assert [path for path in before if not holds(scope["seen"][path], before[path])] == []
        wait_for(lambda: People(state).get("Eileen").saved)
        assert erase(stack.archive, People(state), "Eileen") == (1, 0)
        assert rollouts.content(stack.archive, 1) == model.Model(model.Kind.EEG, [], 2).to_bytes()
        connect(device, stack.endpoints.mqtt_port).send(2, stream=2)


def test_its_state_folder_is_read_without_a_change_where_it_is_read_only(state, tmp_path):
    released.python(FILL, state.path, "", "seen = None")
    content = state.sqlite.read_bytes()
    state.sqlite.chmod(0o400)
    result = fulmine(
        "export", "bed", tmp_path / "out.edf", "--state", state.path, prefix=OBEY_MODES
    )
    assert ("15.5 s" in result.stdout, state.sqlite.read_bytes() == content) == (True, True)


def test_each_kind_of_its_models_gives_the_same_results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    released.python(MODELS)

    eeg = detector.from_model(model.load(tmp_path / "eeg.fmdl"), 23)
    np.testing.assert_array_equal(eeg.scores(np.load("features.npy")), np.load("scores.npy"))
    cascade = Cascade.from_model(model.load(tmp_path / "face.fmdl"))
    faces = [[*face.box, face.score] for face in cascade.detect(frame_of(astronaut()))]
    assert faces == json.loads((tmp_path / "faces.json").read_text()) != []
    run = "nn", "run", "net.fmdl", "inputs.npy", "--json"
    assert holds(json.loads(fulmine(*run).stdout), json.loads(released.fulmine(*run).stdout))
