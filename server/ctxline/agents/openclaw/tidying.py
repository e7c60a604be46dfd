"""What OpenClaw does to a file's text after charging for it."""

from __future__ import annotations

import re
from itertools import pairwise

from ctxline.model.causes import SwitchedOff
from ctxline.model.passage import KEPT, REMOVED, Edit, Passage
from ctxline.model.whitespace import JAVASCRIPT

_BLOCK_START = rf"\n(?=- |#{{1,6}}(?:[{JAVASCRIPT}]|\Z))"
_PROJECT_TAG = f"(?i)<!--[{JAVASCRIPT}]*+project[{JAVASCRIPT}]*+:"


def without_project_blocks(body: Passage) -> Passage:
    """A block with a project tag is meant for sessions in that project only."""
    text = body.text
    if "<!--" not in text:
        return body
    breaks = [-1, *(match.start() for match in re.finditer(_BLOCK_START, text)), len(text)]
    edits = []
    is_first = True
    for before, end in pairwise(breaks):
        if re.search(_PROJECT_TAG, text[before + 1 : end]):
            # A block takes the line feed before it along, or the one after if it comes first.
            start, stop = (before + 1, end + 1) if is_first else (before, end)
            edits.append(Edit(start, stop, REMOVED, SwitchedOff("a project tag")))
        else:
            is_first = False
    return body.edit(edits)


def with_tidy_line_ends(body: Passage) -> Passage:
    """Runs of line feeds shrink to two before CRLF becomes LF, so runs of CRLF stay."""
    if "\n\n\n" in body.text:
        runs = re.finditer("\n\n\n+", body.text)
        body = body.remove((run.start() + 2, run.end()) for run in runs)
    text = body.text + "\n"
    if "\r" not in text:
        return body
    split_pairs, offset = [], 0
    for segment in body.segments:
        if segment.fate is KEPT and segment.text:
            offset += len(segment.text)
            if text.startswith("\r\n", offset - 1):
                split_pairs.append((offset - 1, offset))
    return body.remove(split_pairs).rewrite(lambda each: each.replace("\r\n", "\n"))
