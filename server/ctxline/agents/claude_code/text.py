"""What is left of a file once Claude Code has taken out its front matter and comments."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ctxline.agents.claude_code import front_matter
from ctxline.agents.claude_code.markdown import closed_comments, outline
from ctxline.model.causes import TakenForFrontMatter
from ctxline.model.passage import CUT, Edit, Passage
from ctxline.model.source import Source
from ctxline.model.whitespace import JAVASCRIPT, with_lf

_LINE_ENDS = re.compile(r"[\r\n]*")
_COMMENT_LINE = re.compile(r"(?:^|[\r\n]) {0,3}\Z")


def untrimmed(source: Source) -> Passage:
    """As it is sent on demand."""
    return source.memo(_untrimmed)


def trimmed(source: Source) -> Passage:
    """As it is sent at the start. A file for which this is empty is never sent."""
    return source.memo(_trimmed)


def _trimmed(source: Source) -> Passage:
    return untrimmed(source).trim(JAVASCRIPT)


def _untrimmed(source: Source) -> Passage:
    start = front_matter.body_start(source)
    edits = [Edit(0, start)] if start else []
    if start and front_matter.is_prose(source):
        _, first, last = front_matter.inside(source)
        edits = [Edit(0, first), Edit(first, last, CUT, TakenForFrontMatter()), Edit(last, start)]
    comments = [Edit(*each) for each in _comments(source, start)]
    body = Passage.of(source).edit(edits + comments)
    # Line ends change only in a file that loses a comment. [line-ends-and-trimming]
    return body.rewrite(with_lf) if comments else body


def _comments(source: Source, body_start: int) -> Iterator[tuple[int, int]]:
    """[comments-block-level-stripped]"""
    text = source.text
    if not _has_comment_line(text[body_start:]):
        return
    for start, end in outline(source).comment_blocks:
        comments = list(closed_comments(text, start, end))
        bounds = [start, *(bound for comment in comments for bound in comment), end]
        rest = (text[a:b] for a, b in zip(bounds[::2], bounds[1::2], strict=True))
        if any(each.strip(JAVASCRIPT) for each in rest):
            yield from comments
        elif line_ends := _LINE_ENDS.match(text, end):
            yield start, line_ends.end()


def _has_comment_line(text: str) -> bool:
    starts = (match.start() for match in re.finditer("<!--", text))
    return any(_COMMENT_LINE.search(text, max(start - 4, 0), start) for start in starts)
