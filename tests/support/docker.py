"""A Docker engine of the tests' own, which leaves the machine's network and any other engine alone.

Its images are kept in Fulmine's cache. It needs root, `dockerd` and `debootstrap`.
"""

import json
import os
import platform
import shutil
import ssl
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from fulmine.tools import sources
from fulmine_base import conda
from fulmine_base.cache import cache_path, digest, locked
from fulmine_base.supervise import supervised
from support.cli import wait_for

_NO_NETWORK_CHANGES = ["--bridge=none", "--iptables=false", "--ip-forward=false", "--ip-masq=false"]
_SETTINGS = {"builder": {"gc": {"enabled": True, "policy": [{"keepStorage": "15GB", "all": True}]}}}
_NOT_IN_SLIM_IMAGES = [
    *("var/cache/apt", "var/lib/apt/lists"),
    *(f"usr/share/{name}" for name in ("doc", "info", "locale", "man")),
]
_OWN_NETWORK = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def compose():
    return conda.install("docker-compose", ["docker-compose=2.40"]) / "bin" / "docker-compose"


class Engine:
    def __init__(self, folder, pid):
        self._pid = pid
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("DOCKER_", "COMPOSE_", "FULMINE_"))
        } | {
            "DOCKER_HOST": f"unix://{folder}/socket",
            "DOCKER_CONFIG": str(folder / "client"),
            "DOCKER_BUILDKIT": "1",
            "COMPOSE_BAKE": "false",
        }

    def run(self, *argv, env=None, quiet=True, check=True, **options):
        result = subprocess.run(
            argv, env=self.environment | (env or {}), capture_output=quiet, text=True, **options
        )
        assert not (check and result.returncode), f"{argv} failed:\n{result.stderr}"
        return result

    def docker(self, *arguments, **options):
        return self.run("docker", *arguments, **options)

    def compose(self, *arguments, **options):
        return self.run(compose(), *arguments, **options)

    def inside(self, *argv, **options):
        """Run a program where the engine's published ports are."""
        return self.run("nsenter", f"--net=/proc/{self._pid}/ns/net", *argv, **options)

    def inspect(self, *names):
        return json.loads(self.docker("inspect", *names).stdout)

    def has_image(self, name):
        return self.docker("image", "inspect", name, check=False).returncode == 0

    def import_folder(self, folder, name):
        with subprocess.Popen(["tar", "-C", folder, "-c", "."], stdout=subprocess.PIPE) as tar:
            self.docker("import", "-", name, stdin=tar.stdout)


@contextmanager
def engine(*, own_network):
    """To build, the engine shares the machine's network. To run, it has one of its own."""
    data = cache_path("docker")
    with locked(data), tempfile.TemporaryDirectory(prefix="fulmine-") as name:
        folder = Path(name)
        (folder / "daemon.json").write_text(json.dumps(_SETTINGS))
        dockerd = [
            *("dockerd", f"--data-root={data}", f"--exec-root={folder}/run"),
            *(f"--pidfile={folder}/pid", f"--host=unix://{folder}/socket"),
            f"--config-file={folder}/daemon.json",
        ]
        argv = [*_OWN_NETWORK, *dockerd] if own_network else [*dockerd, *_NO_NETWORK_CHANGES]
        with (
            (folder / "log").open("wb") as log,
            supervised(argv, stdout=log, stderr=log) as daemon,
        ):
            running = Engine(folder, daemon.pid)

            def answers():
                assert daemon.poll() is None, (folder / "log").read_text()
                return running.docker("version", check=False).returncode == 0

            wait_for(answers, "the Docker engine", pause_s=0.5)
            yield running


def base_image(running):
    """This machine's Debian release with its trusted certificates, made without a registry."""
    release = platform.freedesktop_os_release()["VERSION_CODENAME"]
    bundle = Path(ssl.get_default_verify_paths().cafile)
    name = f"fulmine-test-base:{release}-slim-{digest([bundle])}"
    if not running.has_image(name):
        with tempfile.TemporaryDirectory(prefix="fulmine-") as folder:
            root = Path(folder, "root")
            mirror = sources.debian_mirror()
            running.run("debootstrap", "--variant=minbase", release, root, mirror)
            # As in Debian's own slim images.
            for unused in _NOT_IN_SLIM_IMAGES:
                for file in (root / unused).rglob("*"):
                    if file.is_file() and file.name != "copyright":
                        file.unlink()
            (root / "etc/dpkg/dpkg.cfg.d/speed").write_text("force-unsafe-io\n")
            trusted = root / "usr/local/share/ca-certificates"
            trusted.mkdir(parents=True)
            shutil.copy(bundle, trusted / "machine.crt")
            (root / "etc/pip.conf").write_text(
                "[global]\ncert = /etc/ssl/certs/ca-certificates.crt\n"
            )
            running.import_folder(root, name)
    return name


def prebuilt_image(running, entry):
    """An image that holds one entry of this machine's Fulmine cache."""
    name = f"fulmine-test-prebuilt:{entry.name}"
    if not running.has_image(name):
        with tempfile.TemporaryDirectory(prefix="fulmine-") as folder:
            shutil.copytree(entry, Path(folder, "cache", entry.relative_to(cache_path())))
            running.import_folder(folder, name)
    return name
