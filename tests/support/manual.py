"""The manual's pages, and the blocks of code in them."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted(
    page
    for pattern in ("*.md", "docs/**/*.md", "samples/**/*.md", "*/README.md")
    for page in ROOT.glob(pattern)
    if not page.relative_to(ROOT).parts[0].startswith(".")
)
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```\n?", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    language: str
    text: str
    lead: str
    """The last line of prose before it."""

    def __str__(self):
        return f"{self.page.relative_to(ROOT)}:{self.line}"


def blocks(page):
    text = page.read_text()
    for fence in FENCE.finditer(text):
        before = text[: fence.start()]
        lead = before.rstrip().rpartition("\n")[2].strip()
        yield Block(page, before.count("\n") + 1, fence[2], textwrap.dedent(fence[3]), lead)


def every_block(language):
    return [block for page in PAGES for block in blocks(page) if block.language == language]


def prose(page):
    return FENCE.sub("", page.read_text())
