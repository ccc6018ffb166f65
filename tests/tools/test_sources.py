import hashlib
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from fulmine.tools import sources
from fulmine_base.errors import FulmineError


@pytest.fixture(params=["zip", "bztar", "xztar"])
def release(request, tmp_path, monkeypatch):
    """A source whose upstream release is a local file, on a system that is not Debian."""
    monkeypatch.setenv("FULMINE_CACHE", str(tmp_path / "my cäche"))
    monkeypatch.setattr(sources, "debian_mirror", lambda: None)
    (tmp_path / "lib-1.0").mkdir()
    (tmp_path / "lib-1.0/lib.c").write_text("int x;")
    archive = Path(shutil.make_archive(tmp_path / "lib", request.param, tmp_path, "lib-1.0"))
    sha256 = hashlib.sha256(archive.read_bytes()).hexdigest()
    return sources.Source("lib", "Lib 1", "1.0", archive.as_uri(), sha256), archive


def test_a_release_is_downloaded_once(release):
    source, archive = release
    assert (sources.fetch(source) / "lib.c").read_text() == "int x;"
    archive.unlink()
    assert (sources.fetch(source) / "lib.c").exists()


def test_a_changed_release_is_refused(release):
    with pytest.raises(FulmineError, match="SHA-256"):
        sources.fetch(replace(release[0], sha256="0" * 64))


def test_a_variable_names_another_copy(release, monkeypatch):
    source, archive = release
    moved = archive.rename(archive.with_name(f"my copy {archive.name}"))
    with pytest.raises(FulmineError, match="FULMINE_LIB_URL"):
        sources.fetch(source)
    monkeypatch.setenv("FULMINE_LIB_URL", str(moved))
    assert (sources.fetch(source) / "lib.c").exists()
    monkeypatch.setenv("FULMINE_LIB_SHA256", "0" * 64)
    with pytest.raises(FulmineError, match="SHA-256"):
        sources.fetch(source)


@pytest.mark.parametrize(
    ("version", "upstream", "taken"),
    [("1.0+ds", True, "debian.c"), ("1.0.1", True, "lib.c"), ("1.0.1", False, "debian.c")],
)
def test_debians_copy_is_taken_for_the_pinned_version_or_as_the_last_resort(
    release, monkeypatch, tmp_path, version, upstream, taken
):
    source, archive = release
    (tmp_path / "debian").mkdir()
    (tmp_path / "debian/debian.c").touch()
    debians = shutil.make_archive(tmp_path / f"m/lib_{version}.orig", "gztar", tmp_path, "debian")
    monkeypatch.setattr(sources, "debian_mirror", lambda: "mirror")
    monkeypatch.setattr(sources, "_download_from_debian", lambda *_: Path(debians))
    if not upstream:
        archive.unlink()
    assert [file.name for file in sources.fetch(source).iterdir()] == [taken]
