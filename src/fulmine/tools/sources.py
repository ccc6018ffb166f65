"""Third-party C sources, downloaded once into the cache.

Each has one version. Debian takes it from trixie's source package, through the machine's own mirror
and checked by apt. Other systems take the upstream release. `FULMINE_<NAME>_URL` overrides both.
"""

import hashlib
import os
import platform
import re
import shutil
import subprocess
import tempfile
import urllib.error
import urllib.request
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from fulmine_base.cache import cached, run_tool
from fulmine_base.errors import FulmineError, InputError
from fulmine_base.progress import say, step


@dataclass(frozen=True)
class Source:
    name: str
    """Also the name of Debian's source package."""
    title: str
    version: str
    url: str
    sha256: str


MBEDTLS = Source(
    "mbedtls",
    "Mbed TLS 3.6",
    "3.6.6",
    "https://github.com/Mbed-TLS/mbedtls/releases/download/mbedtls-3.6.6/mbedtls-3.6.6.tar.bz2",
    "8fb65fae8dcae5840f793c0a334860a411f884cc537ea290ce1c52bb64ca007a",
)
LWIP = Source(
    "lwip",
    "lwIP 2.2",
    "2.2.1",
    "https://download.savannah.nongnu.org/releases/lwip/lwip-2.2.1.zip",
    "7b622662dba2383d71f874f2e494b54ae948531559c17acbe75797966d646878",
)
QEMU = Source(
    "qemu",
    "QEMU 10.0",
    "10.0.13",
    "https://download.qemu.org/qemu-10.0.13.tar.xz",
    "4a59b74dac7ead8b162a7c4595dcbbeebe989b90c89cfe6bb4dec5447342f6fa",
)

_DEBIAN_SUITE = "trixie"
_DEBIAN_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
_NETWORK_TIMEOUT_S = 60


def fetch(source: Source) -> Path:
    """The top folder of the unpacked source. It is shared, so never write into it."""
    variable = f"FULMINE_{source.name.upper()}"
    url = os.environ.get(f"{variable}_URL", "")
    sha256 = os.environ.get(f"{variable}_SHA256", "").lower()
    if url and not urlsplit(url).scheme:
        url = Path(url).absolute().as_uri()

    def fill(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=folder) as name:
            scratch = Path(name)
            if url:
                archive = _download(source, url, sha256, scratch)
            elif mirror := debian_mirror():
                archive = _pinned(source, _download_from_debian(source, mirror, scratch))
            else:
                archive = _download(source, source.url, source.sha256, scratch)
            _unpack(source, archive, scratch / "unpacked").rename(folder / "src")

    key = [source.title, url or ("" if _is_debian() else source.url), sha256]
    return cached(f"sources/{source.name}", key, fill) / "src"


def _pinned(source: Source, debians: Path) -> Path:
    """Debian's archive, unless Debian has moved on and the upstream release can be had."""
    if re.match(rf"{source.name}_{re.escape(source.version)}(\+|\.orig)", debians.name):
        return debians
    try:
        return _download(source, source.url, source.sha256, debians.parent)
    except FulmineError as error:
        say(f"Using Debian's {debians.name} in place of {source.version}: {error}")
        return debians


def _is_debian() -> bool:
    return platform.freedesktop_os_release().get("ID") == "debian"


def debian_mirror() -> str | None:
    """The archive that this machine's apt uses, if this is Debian."""
    if not _is_debian():
        return None
    system = platform.freedesktop_os_release()
    # Labels come from apt's lists, which a container image usually lacks.
    by_name = ["--no-release-info", f"Release: {system.get('VERSION_CODENAME')}", "Component: main"]
    for selection in (["Label: Debian"], by_name):
        query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", *selection]
        if mirrors := subprocess.run(query, capture_output=True, text=True, check=False).stdout:
            return mirrors.split()[0]
    return None


def _download_from_debian(source: Source, mirror: str, scratch: Path) -> Path:
    """Run apt on a private list and state, which needs no root and leaves the system alone."""
    for folder in ("lists/partial", "cache", "parts"):
        (scratch / folder).mkdir(parents=True)
    entry = f"deb-src [signed-by={_DEBIAN_KEYRING}] {mirror} {_DEBIAN_SUITE} main\n"
    (scratch / "sources.list").write_text(entry)
    settings = {
        "Dir::Etc::SourceList": scratch / "sources.list",
        "Dir::Etc::SourceParts": scratch / "parts",
        "Dir::State::Lists": scratch / "lists",
        "Dir::Cache": scratch / "cache",
        "Acquire::Retries": 3,
    }
    apt = ["apt-get", *(f"-o={key}={value}" for key, value in settings.items())]
    run_tool(f"Looking up {source.title} in Debian", [*apt, "update", "--error-on=any"])
    download = [*apt, "source", "--download-only", "--only-source", source.name]
    run_tool(f"Downloading {source.title}", download, cwd=scratch)
    return next(scratch.glob(f"{source.name}_*.orig.tar.*z*"))


def _download(source: Source, url: str, sha256: str, scratch: Path) -> Path:
    archive = scratch / (Path(urlsplit(url).path).name or source.name)
    try:
        with (
            step(f"Downloading {source.title}") as bar,
            urllib.request.urlopen(url, timeout=_NETWORK_TIMEOUT_S) as response,
            archive.open("wb") as file,
        ):
            size = int(response.headers.get("Content-Length", 0))
            while block := response.read(1 << 16):
                file.write(block)
                if size:
                    bar.update(file.tell(), size)
    except (urllib.error.URLError, TimeoutError) as error:
        raise FulmineError(
            f"cannot download {url}: {error}; "
            f"FULMINE_{source.name.upper()}_URL can name another copy"
        ) from None
    found = hashlib.sha256(archive.read_bytes()).hexdigest()
    if sha256 and found != sha256:
        raise FulmineError(f"{url} has the SHA-256 {found}, not {sha256}")
    return archive


def _unpack(source: Source, archive: Path, into: Path) -> Path:
    into.mkdir()
    if archive.suffix == ".zip":
        shutil.unpack_archive(archive, into)
    else:
        run_tool(f"Unpacking {source.title}", ["tar", "--no-same-owner", "-xf", archive], cwd=into)
    entries = list(into.iterdir())
    if not entries:
        raise InputError(f"{archive.name} is empty")
    return entries[0] if len(entries) == 1 else into
