"""Replaces `@path` in project and local instructions with that file's text."""

from __future__ import annotations

import os
import re

from ctxline.agents.imports import PUNCTUATION, Allowance, is_in_code, looks_meant
from ctxline.files.decoding import normalised
from ctxline.files.paths import is_within
from ctxline.files.snapshot import Reader
from ctxline.files.store import FILE, FOLDER, MISSING
from ctxline.model import whitespace
from ctxline.model.causes import BrokenImport, ImportFailure
from ctxline.model.context import Import
from ctxline.model.losses import Problem
from ctxline.model.passage import Edit, Passage
from ctxline.model.source import Source, Span

_MAX_HOPS = 5
_MENTION = re.compile(r"@(?<!\S@)\S+")


class Importer:
    def __init__(
        self, files: Reader, boundary: str, problems: list[Problem], imports: list[Import]
    ) -> None:
        self._files = files
        self._boundary = files.real(boundary)
        self._problems = problems
        self._imports = imports
        self._allowance = Allowance()
        self._meant_in: dict[Source, list[tuple[Span, str]]] = {}

    def expand(self, source: Source, chain: tuple[str, ...] = ()) -> Passage:
        chain = (*chain, source.real)
        is_repeat = source in self._meant_in
        if not is_repeat:
            self._meant_in[source] = list(filter(None, map(self._meant, source.memo(_mentions))))
        edits = []
        for span, path in self._meant_in[source]:
            if self._allowance.is_spent:
                break
            if is_repeat and not self._allowance.spend():
                self._report(span, ImportFailure.CONTEXT_TOO_LARGE)
            elif (body := self._load(span, path, chain)) is not None:
                edits.append(Edit(span.start, span.end, insert=body))
        return Passage.of(source).edit(edits)

    def _meant(self, mention: Span) -> tuple[Span, str] | None:
        """The import, without the sentence's punctuation, and its path. None if it is not one."""
        source, written = mention.source, mention.text[1:]
        if not self._files.is_file(self._path_of(written, source)):
            written = written.rstrip(PUNCTUATION) or written
        path = self._path_of(written, source)
        if not (looks_meant(written) or self._files.is_file(path)) or is_in_code(mention):
            return None
        return Span(source, mention.start, mention.start + 1 + len(written)), path

    def _path_of(self, written: str, importer: Source) -> str:
        if written.startswith("~/"):
            return os.path.normpath(os.path.join(self._files.home, written[2:]))
        return os.path.normpath(os.path.join(os.path.dirname(importer.real), written))

    def _load(self, span: Span, path: str, chain: tuple[str, ...]) -> Passage | None:
        node = self._files.look(path)
        if node.kind is FILE:
            self._imports.append(Import(span, path))
        if node.kind in (MISSING, FOLDER):
            failure = ImportFailure.MISSING if node.kind is MISSING else ImportFailure.FOLDER
        elif not is_within(node.real, self._boundary):
            failure = ImportFailure.OUTSIDE_PROJECT
        elif node.real in chain:
            failure = ImportFailure.CYCLE
        elif len(chain) > _MAX_HOPS:
            failure = ImportFailure.TOO_DEEP
        elif (target := self._files.source(path, normalised)).obstacle:
            failure = ImportFailure.UNREADABLE
        elif not self._allowance.spend(target.size):
            failure = ImportFailure.CONTEXT_TOO_LARGE
        else:
            return self.expand(target, chain).trim(whitespace.UNICODE)
        self._report(span, failure, path if node.kind is FILE else None)
        return None

    def _report(self, span: Span, failure: ImportFailure, target: str | None = None) -> None:
        self._problems.append(Problem(span.source.path, BrokenImport(failure, target), (span,)))


def _mentions(source: Source) -> list[Span]:
    return [Span(source, *match.span()) for match in _MENTION.finditer(source.text)]
