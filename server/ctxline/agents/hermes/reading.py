"""What Hermes makes of one file, before any limit. Each reader is for `Source.memo`."""

from __future__ import annotations

import os

from ctxline.agents.hermes import shapes
from ctxline.agents.hermes.scan import Verdict, scan
from ctxline.files.decoding import Decoded, strict_utf8
from ctxline.model.causes import Blocked
from ctxline.model.passage import UNREAD, Edit, Passage
from ctxline.model.source import Source, Span
from ctxline.model.whitespace import BOM, with_lf

_SEPARATOR = "\n§\n"
_FILE_PLACEHOLDER = 72
_ENTRY_PLACEHOLDER = 126


def decode(data: bytes) -> Decoded:
    text, obstacle, garbling = strict_utf8(data)
    return Decoded(with_lf(text), obstacle, garbling)


def stand_in(words: str, length: int) -> str:
    """Our own words, as long as the agent's."""
    return f"[{words[: length - 2].ljust(length - 2, '.')}]"


def instructions(source: Source, name: str, *, strips_front_matter: bool = False) -> Passage:
    """The file's text, or a placeholder if the scan rejects it. Hermes calls the file `name`."""
    span, verdict = source.memo(_scanned_body if strips_front_matter else _scanned)
    body = Passage.of(source).remove([(0, span.start), (span.end, len(source.text))])
    if not verdict.places:
        return body
    length = _FILE_PLACEHOLDER + len(name) + verdict.names_length
    placeholder = Passage.own(stand_in("Hermes's scan rejected this file", length))
    cause = Blocked(_hits(span, verdict))
    return body.edit([Edit(0, span.end - span.start, UNREAD, cause, placeholder)])


def memories(source: Source) -> Passage:
    """The entries, trimmed and without repeats. The scan judges each by itself."""
    entries = [(raw, span, _entry_verdict(span.text)) for raw, span in _entries(source)]
    cause = Blocked(tuple(hit for _, span, verdict in entries for hit in _hits(span, verdict)))
    name = os.path.basename(source.path)
    edits: list[Edit] = []
    done = 0
    for raw, span, verdict in entries:
        if done:
            edits.append(Edit(done, raw - len(_SEPARATOR)))
        edits.append(Edit(raw if done else 0, span.start))
        if verdict.places:
            length = _ENTRY_PLACEHOLDER + len(name) + verdict.names_length
            placeholder = Passage.own(stand_in("Hermes's scan rejected this entry", length))
            edits.append(Edit(span.start, span.end, UNREAD, cause, placeholder))
        done = span.end
    edits.append(Edit(done, len(source.text)))
    return Passage.of(source).edit([edit for edit in edits if edit.start < edit.end])


def _entries(source: Source) -> list[tuple[int, Span]]:
    """Where each distinct entry starts, and its trimmed text."""
    entries: dict[str, tuple[int, Span]] = {}
    start = 0
    for piece in source.text.split(_SEPARATOR):
        span = _trimmed(Span(source, start, start + len(piece)))
        if span.start < span.end:
            entries.setdefault(span.text, (start, span))
        start += len(piece) + len(_SEPARATOR)
    return list(entries.values())


def _entry_verdict(entry: str) -> Verdict:
    # Hermes takes an entry that starts like its placeholder for one, and lets it pass.
    return Verdict([], 0) if entry.startswith("[BLOCKED:") else scan(entry, shapes.IN_MEMORIES)


def _scanned(source: Source) -> tuple[Span, Verdict]:
    return _judged(_trimmed(source.whole))


def _scanned_body(source: Source) -> tuple[Span, Verdict]:
    """Front matter is whatever lies between dashes, unless it is all that there is."""
    span = _trimmed(source.whole)
    text = span.text.lstrip(BOM)
    if text.startswith("---"):
        text = text.partition("\n---")[2].lstrip("\n") or text
    return _judged(Span(source, span.end - len(text), span.end))


def _judged(span: Span) -> tuple[Span, Verdict]:
    """One BOM goes after the trimming, so white space behind it stays."""
    if span.source.text.startswith(BOM, span.start, span.end):
        span = Span(span.source, span.start + 1, span.end)
    return span, scan(span.text, shapes.IN_ANY_FILE)


def _trimmed(span: Span) -> Span:
    text = span.text.rstrip()
    end = span.start + len(text)
    return Span(span.source, end - len(text.lstrip()), end)


def _hits(span: Span, verdict: Verdict) -> tuple[Span, ...]:
    source, offset, _ = span
    return tuple(Span(source, offset + start, offset + end) for start, end in verdict.places)
