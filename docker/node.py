"""A node's container: get an identity from enrol.py, and run `fulmine demo`.

Usage: node.py DEMO [OPTION]...

Its memories lie in a volume of its own, which `down` takes from it and nothing then deletes. So it
moves them to enrol.py whenever it stops, and fetches them when it starts.
"""

import io
import json
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import httpx

from fulmine_base import files

TICKET = Path("/run/enrol/ticket")
MOUNTED = Path("/input")
STATE = Path("/node")
DEVICE = Path("/tmp/device.json")


def ask(
    service: httpx.Client, method: str, path: str, content: bytes | None = None
) -> httpx.Response:
    try:
        headers = {"authorization": TICKET.read_text()}
        response = service.request(method, path, content=content, headers=headers)
    except httpx.HTTPError as error:
        sys.exit(f"error: the service `enrol` does not answer: {error}")
    if not response.is_success:
        sys.exit(f"error: the service `enrol` refuses: {response.text}")
    return response


@contextmanager
def enrolled(service: httpx.Client, state: Path, source: str) -> Iterator[str]:
    """The device file, with the node's memories in `state` meanwhile."""
    device = ask(service, "POST", f"/device?input={source}").text
    folder = state / "nodes" / json.loads(device)["device"]
    if not folder.exists():
        folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        unpacked = tempfile.mkdtemp(dir=state)
        if kept := ask(service, "GET", "/memories").content:
            ZipFile(io.BytesIO(kept)).extractall(unpacked)
        Path(unpacked).rename(folder)
    yield device
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for path in folder.iterdir():
            archive.write(path, path.name)
    ask(service, "PUT", "/memories", packed.getvalue())
    # In one step, or a kill could leave a part of them for the next start.
    with tempfile.TemporaryDirectory(dir=state) as discarded:
        folder.rename(discarded)


def main() -> None:
    demo, *arguments = sys.argv[1:]
    # Compose mounts /dev/null for each variable that is not set.
    for path in sorted(MOUNTED.glob("*")):
        if not path.is_char_device():
            arguments += [f"--{path.name}", str(path)]
    source = "own" if "--input" in arguments else "default"
    arguments += ["--device", str(DEVICE), "--state", str(STATE)]
    service = httpx.Client(base_url="http://enrol:8000", timeout=120, trust_env=False)
    with enrolled(service, STATE, source) as device:
        files.write_text(DEVICE, device)
        with subprocess.Popen(["fulmine", "demo", demo, *arguments]) as node:
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: node.terminate())
    sys.exit(node.returncode)


if __name__ == "__main__":
    main()
