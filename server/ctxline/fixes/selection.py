"""Chooses the text to move out of a file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from ctxline.agents.imports import is_in_code
from ctxline.files.paths import relative
from ctxline.ide.workspace import Workspace
from ctxline.model.limits import Meter
from ctxline.model.outline import Section, section_at, sections_of
from ctxline.model.source import Source, Span


def covering_loss(lost: tuple[Span, ...], meter: Meter, reserve: str) -> Span | None:
    """The sections with the lost text, and more before them until `reserve` fits as well.

    The file's first section stays. Where that is not enough, paragraphs or lines go instead.
    """
    source = lost[0].source
    end = section_at(source, lost[-1].end - 1).span.end
    needed = meter.limit.unit.measure(reserve) - meter.headroom
    headings = [each.span.start for each in sections_of(source)[1:]]
    paragraphs = [match.end() for match in re.finditer(r"\n[ \t\r]*\n", source.text)]
    for starts in (headings, paragraphs, source.line_starts[1:]):
        start = _latest_start(Span(source, lost[0].start, end), list(starts), meter, needed)
        if start is not None:
            return Span(source, start, end)
    return None


def _latest_start(span: Span, starts: list[int], meter: Meter, needed: int) -> int | None:
    measure, text = meter.limit.unit.measure, span.source.text
    # Doubling the stride keeps this near linear in a file of very many short sections.
    earlier, stride = [start for start in reversed(starts) if start <= span.start], 1
    index = 0
    while index < len(earlier):
        start = earlier[index]
        if measure(text[start : span.end]) >= needed and not _splits_code(span.source, start):
            return start
        index += 1 if index < 16 else (stride := stride * 2)
    return None


def _splits_code(source: Source, offset: int) -> bool:
    return all(is_in_code(Span(source, each, each)) for each in (offset - 1, offset))


def freeing(source: Source, meter: Meter, reserve: str) -> Span | None:
    """The smallest section, with its subsections, whose going makes the rest fit."""
    measure = meter.limit.unit.measure
    needed = measure(reserve) - meter.headroom
    sizes = [(measure(each.subtree.text), each.subtree) for each in _movable(source)]
    enough = [(size, span.start, span) for size, span in sizes if size >= needed]
    return min(enough)[2] if enough else None


def about_folders(workspace: Workspace, source: Source) -> Iterator[tuple[Section, str]]:
    """Each section whose heading names a folder below its file, with that folder."""
    own = os.path.dirname(source.path)
    below = [each for each in workspace.survey.folders if each.startswith(own + os.sep)]
    names = {os.path.basename(each).lower(): each for each in sorted(below, key=len, reverse=True)}
    names.update({relative(each, own).lower(): each for each in below})
    for section in _movable(source):
        words = (word.strip("./") for word in re.findall(r"[\w./-]+", section.title.lower()))
        if folder := next((names[word] for word in words if word in names), None):
            yield section, folder


def _movable(source: Source) -> list[Section]:
    return [each for each in sections_of(source)[1:] if each.level]
