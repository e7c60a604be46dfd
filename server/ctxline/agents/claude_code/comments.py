"""Finds the comments that Claude Code takes out. [comments-block-level-stripped]"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ctxline.agents.claude_code.front_matter import body_start
from ctxline.model.source import Source
from ctxline.model.whitespace import JAVASCRIPT

_Range = tuple[int, int]


def removed_comments(source: Source) -> Iterator[_Range]:
    """A block that holds nothing else goes whole, with the line ends after it."""
    text = source.text
    if "<!--" not in text:
        return
    blocks = plain_blocks(source)
    if blocks is None:
        from ctxline.agents.claude_code.markdown import outline

        blocks = outline(source).comment_blocks
    for start, end in blocks:
        comments = list(closed_comments(text, start, end))
        bounds = [start, *(bound for comment in comments for bound in comment), end]
        rest = (text[a:b] for a, b in zip(bounds[::2], bounds[1::2], strict=True))
        if any(each.strip(JAVASCRIPT) for each in rest):
            yield from comments
            continue
        while text.startswith(("\r", "\n"), end):
            end += 1
        yield start, end


def closed_comments(text: str, start: int, end: int) -> Iterator[_Range]:
    while (start := text.find("<!--", start, end)) >= 0:
        close = text.find("-->", start + 4, end)
        if close < 0:
            return
        yield start, close + 3
        start = close + 3


def plain_blocks(source: Source) -> list[_Range] | None:
    """The comment blocks, where fences and unindented comments are all that bear on them.

    That is most files, and it spares them a parse. None for any other.
    """
    offset = body_start(source)
    # The LF in front makes a match's start its line's offset.
    text = "\n" + source.text[offset:].replace("\r\n", " \n").replace("\r", "\n") + "\n"
    blocks = []
    fence, fence_start, resume = "", 0, 0
    last = text.rfind("<!--")
    for line in re.finditer(r"\n( {0,3})(<|`{3,}|~{3,})([^\n]*)", text):
        indent, mark, rest = line.groups()
        if not resume <= line.start() < last:
            continue
        if fence:
            # An indented fence may lie in a list, which any unindented line ends.
            if text[fence_start + 1] == " " and _has_unindented_line(text[resume : line.end()]):
                return None
            resume = line.end()
            fence = "" if mark.startswith(fence) and not rest.strip(" ") else fence
        elif mark != "<":
            fence = "" if mark[0] == "`" and "`" in rest else mark
            fence_start, resume = line.start(), line.end()
        elif indent or not rest.startswith("!--"):
            return None
        elif (close := text.find("-->", line.start() + 3)) < 0:
            break
        else:
            resume = text.find("\n", close)
            blocks.append((offset + line.start(), min(offset + resume, len(source.text))))
    return blocks


def _has_unindented_line(text: str) -> bool:
    return any(line[:1] not in ("", " ") for line in text.split("\n"))
