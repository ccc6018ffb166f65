"""The tutorials, followed as a reader would.

A block after a line such as "`app/main.c`:" is saved as that file. An `sh` block is run, unless it
follows `<!-- not run -->`. The lines of a `text` block must be in what the `sh` block before it
printed, whatever their figures of cost are, and with `...` for any text.
"""

import os
import re
import subprocess

import pytest

from support.cli import FULMINE
from support.manual import PAGES, blocks

pytestmark = pytest.mark.slow


def words(text):
    return " ".join(re.sub(r"\d+[,.][\d,.]+", "N", text).split())


@pytest.mark.parametrize("name", ["first-run.md", "first-program.md", "robot.md"])
def test_a_tutorial_can_be_followed(name, tmp_path):
    (page,) = (each for each in PAGES if each.name == name)
    variables = os.environ | {"PATH": f"{FULMINE.parent}:{os.environ['PATH']}"}
    steps = list(blocks(page))
    for block, following in zip(steps, [*steps[1:], None], strict=True):
        if file := re.fullmatch(r"`(\S+)`:", block.lead):
            (tmp_path / file[1]).parent.mkdir(exist_ok=True)
            (tmp_path / file[1]).write_text(block.text)
        elif block.language == "sh" and block.lead != "<!-- not run -->":
            argv = ["bash", "-ec", f"exec 2>&1\n{block.text}"]
            result = subprocess.run(
                argv, cwd=tmp_path, env=variables, input="", capture_output=True, text=True
            )
            shown = following.text if following and following.language == "text" else ""
            assert result.returncode == int(shown.startswith("error:")), result.stdout
            for line in shown.replace("...", "\n").splitlines():
                assert words(line) in words(result.stdout), f"{block}:\n{result.stdout}"
