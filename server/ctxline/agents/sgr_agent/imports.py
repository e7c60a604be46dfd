"""sgr-agent's expansion: every line is trimmed, and an `@path` anywhere in it is replaced."""

from __future__ import annotations

import os
import re

from ctxline.agents.imports import PUNCTUATION, Allowance, looks_meant
from ctxline.files.decoding import strict_utf8
from ctxline.files.snapshot import Reader
from ctxline.model import whitespace
from ctxline.model.causes import BrokenImport, ImportFailure
from ctxline.model.context import Import
from ctxline.model.losses import Problem
from ctxline.model.passage import Edit, Passage
from ctxline.model.source import Source, Span

_MAX_DEPTH = 6
_MENTION = re.compile(rf"@(?!\{{)[^{whitespace.UNICODE},)\]]+")


class Expander:
    def __init__(self, files: Reader) -> None:
        self._files = files
        self._allowance = Allowance()
        self.problems: list[Problem] = []
        self.imports: list[Import] = []

    def expand(self, source: Source, base: str, depth: int = 0) -> Passage:
        """Cycles are not noticed: they repeat down to the depth limit. [import-cycle]"""
        if depth == _MAX_DEPTH:
            return Passage.of(source)
        body, mentions = source.memo(_trim_lines)
        edits = []
        for start, end, span in mentions:
            if self._allowance.is_spent:
                break
            if (text := self._load(span, base, depth)) is not None:
                edits.append(Edit(start, end, insert=text))
        return body.edit(edits)

    def _load(self, span: Span, base: str, depth: int) -> Passage | None:
        files, written = self._files, span.text[1:]
        path = files.home + written[1:] if written[0] == "~" else os.path.join(base, written)
        target = files.source(path, strict_utf8) if files.is_file(path) else None
        if (target or depth) and not self._allowance.spend(target.size if target else 0):
            self._fail(span, ImportFailure.CONTEXT_TOO_LARGE)
            return None
        if target is None:
            bare = path.rstrip(PUNCTUATION)
            if files.is_file(bare):
                self._fail(span, ImportFailure.TRAILING_PUNCTUATION, files.real(bare))
                return None
            is_word = span.start == 0 or span.source.text[span.start - 1].isspace()
            if is_word and looks_meant(written):
                is_folder = files.is_folder(path)
                self._fail(span, ImportFailure.FOLDER if is_folder else ImportFailure.MISSING)
            return None
        self.imports.append(Import(span, target.real))
        if target.obstacle:
            self._fail(span, ImportFailure.UNREADABLE, target.real)
            return None
        # Named by its real path, so that a/../b.md and b.md are one file in findings.
        target = files.source(target.real, strict_utf8)
        return self.expand(target, os.path.dirname(path), depth + 1).trim(whitespace.UNICODE)

    def _fail(self, span: Span, failure: ImportFailure, target: str | None = None) -> None:
        self.problems.append(Problem(span.source.path, BrokenImport(failure, target), (span,)))


def _trim_lines(source: Source) -> tuple[Passage, list[tuple[int, int, Span]]]:
    """The trimmed text, and each mention's place in it and in the source."""
    lines = source.text.removesuffix("\n").split("\n") if source.text else []
    text = "".join([f"{line.strip(whitespace.UNICODE)}\n" for line in lines])
    # Trimming takes only white space, so both texts hold the same mentions.
    pairs = zip(_MENTION.finditer(text), _MENTION.finditer(source.text), strict=True)
    mentions = [(*sent.span(), Span(source, *written.span())) for sent, written in pairs]
    return Passage.derived(text, source.whole), mentions
