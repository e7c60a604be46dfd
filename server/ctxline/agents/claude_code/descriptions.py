"""The line that stands for a skill, a command or a subagent until it is used."""

from __future__ import annotations

import re

from ctxline.agents.claude_code import front_matter
from ctxline.model.causes import Cause
from ctxline.model.losses import merge, subtract
from ctxline.model.passage import CUT, DEFERRED, KEPT, REMOVED, Passage, Segment
from ctxline.model.source import Source, Span
from ctxline.model.units import utf16_head, utf16_length
from ctxline.model.whitespace import JAVASCRIPT

_MAX_FIRST_LINE = 100


def skill_description(source: Source) -> Passage:
    """`description`, else the body's first line; then `when_to_use`."""
    description = field_text(source, "description").strip(JAVASCRIPT)
    line = _field(source, "description", _flat(description)) if description else _first_line(source)
    if when := field_text(source, "when_to_use"):
        line += Passage.own(" - ") + _field(source, "when_to_use", _flat(when))
    return line + _rest(source, line)


def subagent_description(source: Source) -> Passage:
    line = _field(source, "description", field_text(source, "description").replace("\\n", "\n"))
    return line + _rest(source, line)


def field_text(source: Source, key: str) -> str:
    """A scalar field as text; empty for anything else."""
    value = (front_matter.fields(source) or {}).get(key)
    if isinstance(value, bool | float):
        return str(value).lower().removesuffix(".0")
    return value if isinstance(value, str) else ""


def shortened(line: Passage, units: int, cause: Cause) -> Passage:
    """Keeps `units` - 1 and an ellipsis. [skills-description-cut-at-1536]"""
    left = utf16_head(line.text, units - 1)
    # Half of a surrogate pair arrives as U+FFFD.
    ending = "…" if utf16_length(line.text[:left]) == units - 1 else "\ufffd…"
    segments: list[Segment] = []
    for segment in line.segments:
        if segment.fate is not KEPT or len(segment.text) <= left:
            segments.append(segment)
        else:
            kept, lost = _split(segment, left)
            segments += [kept, lost._replace(fate=CUT, cause=cause)]
        left = max(left - len(segment.text), 0) if segment.fate is KEPT else left
    return Passage(segments) + Passage.own(ending)


def _split(segment: Segment, offset: int) -> tuple[Segment, Segment]:
    """YAML folds lines, so the place in the file is found by counting words from the end."""
    kept = segment._replace(text=segment.text[:offset])
    lost = segment._replace(text=segment.text[offset:])
    if (span := segment.span) is None:
        return kept, lost
    words = lost.text.split()
    starts = [word.span() for word in re.finditer(r"\S+", span.text)]
    middle = span.start
    if offset and 0 < len(words) <= len(starts):
        start, end = starts[-len(words)]
        middle += max(start, end - len(words[0]))
    return kept._replace(span=span._replace(end=middle)), lost._replace(
        span=span._replace(start=middle)
    )


def _field(source: Source, key: str, text: str) -> Passage:
    place = front_matter.place_of(source, key)
    return Passage.derived(text, place[1]) if place else Passage.own(text)


def _first_line(source: Source) -> Passage:
    start = front_matter.body_start(source)
    body = source.text[start:].lstrip(JAVASCRIPT)
    line = body.partition("\n")[0].rstrip(JAVASCRIPT)
    if not line:
        return Passage.own("[no description]")
    title = re.sub(r"^#++\s+", "", line)
    start = len(source.text) - len(body) + len(line) - len(title)
    is_long = utf16_length(title) > _MAX_FIRST_LINE
    title = title[: utf16_head(title, _MAX_FIRST_LINE - 3)] if is_long else title
    shown = Passage.derived(_flat(title), Span(source, start, start + len(title)))
    return shown + Passage.own("...") if is_long else shown


def _rest(source: Source, line: Passage) -> Passage:
    """All that `line` does not show. The body waits until it is used."""
    shown = merge(each.span for each in line.segments if each.span)
    start = front_matter.body_start(source)
    parts = ((Span(source, 0, start), REMOVED), (Span(source, start, len(source.text)), DEFERRED))
    return Passage(
        Segment(span.text, span, fate) for part, fate in parts for span in subtract([part], shown)
    )


def _flat(text: str) -> str:
    """Each run of line ends and invisible characters becomes a space."""
    if not text.isprintable():
        from unicodedata import category

        marked = ("\0" if category(each) in ("Cc", "Cf", "Zl", "Zp") else each for each in text)
        text = re.sub("\0+", " ", "".join(marked))
    return text.replace("<", "&lt;").replace(">", "&gt;")
