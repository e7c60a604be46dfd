"""Finds the `@path` mentions in a file's text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxline.agents.claude_code.front_matter import body_start
from ctxline.agents.claude_code.markdown import Surround, outline
from ctxline.agents.imports import PUNCTUATION
from ctxline.model.causes import ImportFailure
from ctxline.model.source import Source, Span

_SPACE = r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
_WORD = re.compile(r"@(?<![A-Za-z0-9]@)([^\t-\r ]+)")
_MAX_PATH = 4096


class Mention(NamedTuple):
    span: Span
    path: str
    """As the agent reads it."""
    oversight: ImportFailure | None
    """Why the agent does not take this for an import."""
    may_be_code: bool


def first_names(source: Source) -> frozenset[str] | None:
    """Names in the file's folder, one of which must exist for any mention to matter.

    This spares the parse for a file that has only `@alice` and `@types/node`. None if a mention
    can matter anyway.
    """
    return source.memo(_first_names)


def mentions(source: Source) -> list[Mention]:
    """In the order that the agent follows them. One in a list item may come twice."""
    return source.memo(_mentions)


def _first_names(source: Source) -> frozenset[str] | None:
    names: set[str] = set()
    for word in _WORD.findall(source.text, body_start(source)):
        if (
            word[0] in "./~"
            or ".md" in word.lower()
            or re.search(r"\\|__|[^!-~]|@.*[./]", word[:_MAX_PATH])
        ):
            return None
        name = word.partition("/")[0]
        before_markup = re.split(r"[][*`<#]", name, maxsplit=1)[0]
        names |= {name, before_markup, before_markup.rstrip(PUNCTUATION)}
    return frozenset(names - {""})


def _mentions(source: Source) -> list[Mention]:
    start = body_start(source)
    is_plain = _is_plain(source.text[start:])
    runs = [(start, len(source.text), Surround.PROSE)] if is_plain else outline(source).runs
    return [mention for run in runs for mention in _search(source, *run)]


def _is_plain(text: str) -> bool:
    """Whether no markup can bear on any `@`, as in a file that only points at another."""
    if re.search("```|~~~|<", text[: text.rfind("@")]):
        return False
    paragraphs = (each for each in text.split("\n\n") if "@" in each)
    return not any(re.search(r"[][`<>*_\\\t]|    ", each) for each in paragraphs)


def _search(source: Source, start: int, end: int, surround: Surround) -> Iterator[Mention]:
    """[import-needs-a-boundary, import-odd-paths]"""
    run = source.text[start:end]
    pattern = rf"(?<![^{_SPACE}])@((?:[^{_SPACE}\\]|\\ )+)|(?<=[(\"':])@([^{_SPACE}\\]+)"
    for match in re.finditer(pattern, run):
        written = (match[1] or match[2]).partition("#")[0]
        bare = written.rstrip(".,;:!?)]}")
        written = bare if bare.lower().endswith(".md") else written
        if not written or len(written) > _MAX_PATH:
            continue
        oversight = None
        if surround is Surround.HTML:
            oversight = ImportFailure.INSIDE_HTML
        elif match[2]:
            oversight = ImportFailure.NO_SPACE_BEFORE
        elif not re.match(r"[A-Za-z0-9._-]|~/|/.", written):
            oversight = ImportFailure.NEEDS_DOT_SLASH
        span = Span(source, start + match.start(), start + match.start() + 1 + len(written))
        yield Mention(span, written.replace("\\ ", " "), oversight, surround is Surround.LIST_ITEM)
