"""Keeps relative links and imports working when Markdown moves to another folder."""

from __future__ import annotations

import os
import re

from ctxline.agents.imports import is_in_code, looks_meant
from ctxline.files.paths import relative
from ctxline.model.source import Source, Span

_TARGET = re.compile(
    r"""\]\([ \t]*<?(?P<inline>[^\s()<>]++)"""
    r"""|^[ ]{0,3}\[[^\]\n^]++\]:[ \t]*<?(?P<reference>[^\s<>]++)"""
    r"""|\b(?:src|href)=["'](?P<html>[^"'\s]++)"""
    r"""|@(?<!\S@)(?P<imported>\S++)""",
    re.MULTILINE,
)
_NOT_RELATIVE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|[/~#]")
_DEFINITION = re.compile(r"^ {0,3}\[([^\]\n]++)\]:[^\n]*", re.MULTILINE)
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]++([^\n]*)", re.MULTILINE)


def rebased(text: str, old_folder: str, new_folder: str) -> str:
    if old_folder == new_folder:
        return text
    source = Source("", text)

    def move(match: re.Match[str]) -> str:
        kind = match.lastgroup or ""
        target, (start, end) = match[kind], match.span(kind)
        is_path = not _NOT_RELATIVE.match(target) and (kind != "imported" or looks_meant(target))
        if not is_path or is_in_code(Span(source, start, end)):
            return match[0]
        path, fragment = re.split(r"(?=[#?]|$)", target, maxsplit=1)
        moved = relative(os.path.normpath(os.path.join(old_folder, path)), new_folder)
        return text[match.start() : start] + moved + ("/" if path.endswith("/") else "") + fragment

    return _TARGET.sub(move, text)


def parted(text: str, other_text: str, other_name: str) -> str:
    """`text`, once it no longer shares a file with `other_text`, which lies at `other_name`.

    Links to the other's headings name its file, and link definitions that it took are copied.
    """
    anchors = {slug(title) for title in _HEADING.findall(other_text)}
    anchors -= {slug(title) for title in _HEADING.findall(text)}
    text = re.sub(
        r"\]\(#([^\s()]++)",
        lambda link: f"]({other_name}#{link[1]}" if link[1] in anchors else link[0],
        text,
    )
    own = {match[1].lower() for match in _DEFINITION.finditer(text)}
    used = {label.lower() for label in re.findall(r"\[([^\[\]\n]++)\]", text)} - own
    needed = [
        each[0].rstrip() for each in _DEFINITION.finditer(other_text) if each[1].lower() in used
    ]
    newline = "\r\n" if "\r\n" in text else "\n"
    return newline.join([text.rstrip("\r\n"), "", *needed, ""]) if needed else text


def slug(title: str) -> str:
    """A heading's anchor, as GitHub makes it."""
    return re.sub(r"[^\w\- ]", "", title.strip().lower()).replace(" ", "-")
