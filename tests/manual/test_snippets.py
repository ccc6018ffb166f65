"""The manual's commands exist, its C compiles, and its Python gives what it says."""

import ast
import re
import shlex
import subprocess

import pytest
import typer

from fulmine.cli import build_app
from support.manual import ROOT, every_block

COMMANDS = typer.main.get_command(build_app())
HEADERS = ["firmware/lib/include", "firmware/hal/include", "regs/include"]


def calls(block):
    for line in block.text.replace("\\\n", " ").splitlines():
        for arguments in re.findall(r"(?:^|&& )fulmine ([^&|<>]*)", line):
            yield shlex.split(arguments, comments=True)


def unknown_words(words):
    command = COMMANDS
    while hasattr(command, "commands") and not words[0].startswith("-"):
        if (command := command.commands.get(words[0])) is None:
            return words[:1]
        words = words[1:]
    if command.context_settings.get("ignore_unknown_options"):
        return []
    options = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
    given = {word.partition("=")[0] for word in words if word.startswith("--")}
    return sorted(given - options - {"--help"})


@pytest.mark.parametrize("block", [b for b in every_block("sh") if any(calls(b))], ids=str)
def test_a_command_and_its_options_exist(block):
    assert [word for words in calls(block) for word in unknown_words(words)] == []


def test_a_misspelt_command_or_option_is_noticed():
    assert unknown_words(["device", "ad", "x"]) == ["ad"]
    assert unknown_words(["run", "x", "--once", "--imput=y"]) == ["--imput"]


def is_a_bare_metal_file(block):
    """Others are a few lines of a function, or need Zephyr or the core."""
    includes = re.findall(r"^#include (.*)", block.text, re.MULTILINE)
    foreign = re.compile(r'"|zephyr/|psa/|fulmine/drivers/|regs/counter')
    return includes and "\n{\n" in block.text and not any(map(foreign.search, includes))


@pytest.mark.parametrize("block", list(filter(is_a_bare_metal_file, every_block("c"))), ids=str)
def test_a_c_file_compiles(block):
    argv = ["cc", "-fsyntax-only", "-Wall", "-Werror", *(f"-I{ROOT / each}" for each in HEADERS)]
    result = subprocess.run([*argv, "-xc", "-"], input=block.text, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("name", ["hwcrypt.md", "hwce.md"])
def test_python_gives_what_the_comment_says(name):
    names, checked = {}, 0
    for block in (each for each in every_block("python") if each.page.name == name):
        *first, last = ast.parse(block.text).body
        exec(compile(ast.Module(first, []), str(block), "exec"), names)
        said = ast.literal_eval(block.text.rpartition("# ")[2])
        assert eval(ast.unparse(last), names) == said
        checked += 1
    assert checked
