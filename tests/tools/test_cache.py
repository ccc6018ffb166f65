import os
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from fulmine_base.cache import cached, digest, is_built, run_tool
from fulmine_base.errors import FulmineError


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("FULMINE_CACHE", str(tmp_path / "my cäche"))


def test_a_key_follows_contents_and_names_but_not_the_place(tmp_path):
    first = tmp_path / "first"
    (first / "sub").mkdir(parents=True)
    (first / "sub/a.c").write_text("one")
    copy = shutil.copytree(first, tmp_path / "copy")
    keys = [digest([first])]
    assert digest([copy]) == keys[0]
    (copy / "sub/a.c").rename(copy / "sub/b.c")
    keys.append(digest([copy]))
    (copy / "sub/b.c").write_text("two")
    keys += [digest([copy]), digest(["ab", "c"]), digest(["a", "bc"])]
    assert len(set(keys)) == len(keys)


def test_callers_at_the_same_time_share_one_build():
    builds = []
    together = threading.Barrier(4)

    def build(folder):
        builds.append(folder)
        (folder / "out").write_text("made")

    def use(_):
        together.wait()
        return (cached("thing", ["v1"], build) / "out").read_text()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(use, range(4))) == ["made"] * 4
    assert len(builds) == 1


def test_an_interrupted_build_starts_afresh():
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("thing", ["v1"], interrupted)
    assert not is_built("thing")
    assert not (cached("thing", ["v1"], lambda folder: None) / "half").exists()
    assert is_built("thing")


def test_a_new_build_removes_only_what_has_long_been_unused():
    stale, revived = (cached("thing", [key], lambda folder: None) for key in "ab")
    for folder in (stale, revived):
        os.utime(folder / ".complete", (0, 0))
    cached("thing", ["b"], pytest.fail)
    cached("thing", ["c"], lambda folder: None)
    assert (stale.exists(), revived.exists()) == (False, True)


def test_a_tool_is_quiet_unless_it_fails(capsys):
    run_tool("Working", [sys.executable, "-c", "print('chatter')"])
    assert "chatter" not in capsys.readouterr().err
    with pytest.raises(FulmineError, match=r"Working failed.*status 1"):
        run_tool("Working", [sys.executable, "-c", "exit('the [bold]cause')"])
    assert "the [bold]cause" in capsys.readouterr().err


def test_a_missing_tool_is_named():
    with pytest.raises(FulmineError, match="no-such-tool is missing"):
        run_tool("Working", ["no-such-tool"])
