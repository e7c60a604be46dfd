"""What is left of a file once Claude Code has taken out its front matter and comments."""

from __future__ import annotations

from ctxline.agents.claude_code import front_matter
from ctxline.agents.claude_code.comments import removed_comments
from ctxline.model.causes import TakenForFrontMatter
from ctxline.model.passage import CUT, Edit, Passage
from ctxline.model.source import Source
from ctxline.model.whitespace import JAVASCRIPT, with_lf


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
    comments = [Edit(*each) for each in removed_comments(source)]
    body = Passage.of(source).edit(edits + comments)
    # Line ends change only in a file that loses a comment. [line-ends-and-trimming]
    return body.rewrite(with_lf) if comments else body
