"""Front matter, which Claude Code takes off every kind of file."""

from __future__ import annotations

import re

from ctxline.agents.claude_code.yaml_fields import Fields, parse_fields
from ctxline.model.source import Source, Span
from ctxline.model.whitespace import BOM, JAVASCRIPT


def body_start(source: Source) -> int:
    """Where the text after the front matter starts; 0 if there is none."""
    return source.memo(_locate)[1]


def inside(source: Source) -> Span:
    """What lies between the two `---`."""
    return source.memo(_locate)[0]


def fields(source: Source) -> Fields | None:
    """None if the front matter is not a YAML mapping."""
    return source.memo(_fields)


def place_of(source: Source, key: str) -> tuple[Span, Span] | None:
    """A top-level key and its value, found in the text since the parsed fields keep no places."""
    _, start, end = inside(source)
    pattern = re.compile(rf"^[\"']?({re.escape(key)})[\"']?[ \t]*:[ \t]*", re.MULTILINE)
    found = list(pattern.finditer(source.text, start, end))
    if not found:
        return None
    value_start = found[-1].end()
    following = re.compile(r"\n[^\s-]").search(source.text, value_start, end)
    value = source.text[value_start : following.start() if following else end].rstrip()
    return Span(source, *found[-1].span(1)), Span(source, value_start, value_start + len(value))


def is_prose(source: Source) -> bool:
    """Whether a rule at the top of a page was taken for front matter: no line is a field."""
    text = inside(source).text
    if re.match(r"\s*+(?:#.*+\s*+)*+[\"']?[\w.-]++[\"']?[ \t]*+:", text):
        return False
    return fields(source) is None


def _locate(source: Source) -> tuple[Span, int]:
    """It ends at the next `---` anywhere, even within a line. [front-matter-stripped]"""
    text = source.text
    if text.startswith(("---", BOM + "---")):
        opened = text.index("---") + 3
        start = text.rfind("\n", opened, _past_white_space(text, opened)) + 1
        if start and (end := text.find("---", start)) >= 0:
            return Span(source, start, end), _past_white_space(text, end + 3)
    return Span(source, 0, 0), 0


def _past_white_space(text: str, offset: int) -> int:
    return len(text) - len(text[offset:].lstrip(JAVASCRIPT))


def _fields(source: Source) -> Fields | None:
    return parse_fields(inside(source).text)
