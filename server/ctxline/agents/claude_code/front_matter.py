"""Front matter, which Claude Code takes off every kind of file."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ctxline.agents.claude_code.yaml_fields import Fields, parse_fields
from ctxline.model.source import Source, Span
from ctxline.model.whitespace import BOM, JAVASCRIPT

_KEY = re.compile(r"[\"']?([\w.-]+)[\"']?[ \t]*:[ \t]*")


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
    return source.memo(_places).get(key)


def keys(source: Source) -> Iterable[str]:
    """The top-level keys as written, even if the whole is not valid YAML."""
    return source.memo(_places)


def is_prose(source: Source) -> bool:
    """Whether a rule at the top of a page was taken for front matter: it opens with no key."""
    lines = (line for line in inside(source).text.split("\n") if line.strip()[:1] not in "#")
    return not _KEY.match(next(lines, "").strip()) and fields(source) is None


def _places(source: Source) -> dict[str, tuple[Span, Span]]:
    _, offset, end = inside(source)
    places = {}
    name = None
    for line in source.text[offset:end].split("\n"):
        if key := _KEY.match(line):
            name, value = key[1], offset + key.end()
            places[name] = (
                Span(source, offset + key.start(1), offset + key.end(1)),
                Span(source, value, max(value, offset + len(line.rstrip()))),
            )
        elif name and line.strip() and line[0] in " \t-":
            written, span = places[name]
            places[name] = written, span._replace(end=offset + len(line.rstrip()))
        offset += len(line) + 1
    return places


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
