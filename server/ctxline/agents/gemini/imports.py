"""Expands Gemini CLI's `@path` imports, in place or as a flat list."""

from __future__ import annotations

import os
from collections.abc import Iterator

from ctxline.agents.gemini.mentions import Mention, mentions_in
from ctxline.agents.gemini.settings import Settings
from ctxline.agents.imports import PUNCTUATION, Allowance, is_in_code, looks_meant
from ctxline.files.paths import is_within
from ctxline.files.snapshot import Reader
from ctxline.files.store import FOLDER, MISSING
from ctxline.model import whitespace
from ctxline.model.causes import BrokenImport, ImportFailure
from ctxline.model.context import Import
from ctxline.model.losses import Problem
from ctxline.model.passage import Edit, Passage
from ctxline.model.source import Source
from ctxline.model.units import utf8_length

_MAX_DEPTH = 5
_URL = ("file://", "http://", "https://")
# Bytes in the comment that Gemini CLI leaves, besides the path as written.
_COMMENT_BYTES = {
    ImportFailure.OUTSIDE_PROJECT: 49,
    ImportFailure.CYCLE: 33,
    ImportFailure.FOLDER: 73,
}
_MISSING_COMMENT_BYTES = 71
_OPENING_BYTES = 25
_CLOSING_BYTES = 30


class Importer:
    def __init__(self, files: Reader, settings: Settings) -> None:
        self._files = files
        self._settings = settings
        self._allowance = Allowance()
        self._failures: dict[Mention, ImportFailure] = {}
        self.imports: dict[Import, None] = {}
        self.true_sizes: dict[str, int] = {}
        """For each of our stand-ins, the bytes of the agent's own wording."""

    def expand(self, source: Source, *, is_flat: bool) -> Passage:
        """The top file fixes the folder that no import may leave. [import-outside-root]"""
        root = self._settings.root_of(self._files, os.path.dirname(source.path))
        boundary = self._files.real(root)
        body = self._flat(source, boundary) if is_flat else self._in_place(source, boundary, ())
        return body.trim(whitespace.JAVASCRIPT)

    def problems(self, sent: set[str]) -> Iterator[Problem]:
        """The failures that were meant as imports, but for those whose real path is in `sent`."""
        for mention, failure in self._failures.items():
            problem = self._diagnose(mention, failure, sent)
            if problem and (
                failure is ImportFailure.CONTEXT_TOO_LARGE or not is_in_code(mention.span)
            ):
                yield problem

    def _in_place(self, source: Source, boundary: str, chain: tuple[str, ...]) -> Passage:
        """The top file is not on the chain, so it can be imported once more. [import-cycle]"""
        edits = []
        for mention in self._live(mentions_in(source)):
            written, path = mention.written, self._path_of(mention, mention.written)
            if len(chain) == _MAX_DEPTH:
                self._failures[mention] = ImportFailure.TOO_DEEP
                continue
            target = self._open(mention, path, boundary, is_repeat=path in chain)
            if isinstance(target, Source):
                insert = self._stand_in(f"[import of {written}]\n", _OPENING_BYTES, written)
                insert += self._in_place(target, boundary, (*chain, path))
                insert += self._stand_in(f"\n[end of {written}]", _CLOSING_BYTES, written)
            elif target in _COMMENT_BYTES:
                reason = target.name.lower().replace("_", " ")
                text = f"[no import of {written}: {reason}]"
                insert = self._stand_in(text, _COMMENT_BYTES[target], written)
            else:
                text = f"[no import of {written}: cannot read {path}]"
                insert = self._stand_in(text, _MISSING_COMMENT_BYTES, written + path)
            edits.append(Edit(mention.span.start, mention.span.end, insert=insert))
        return Passage.of(source).edit(edits)

    def _flat(self, top: Source, boundary: str) -> Passage:
        """Each file once, depth first, from the last mention to the first. [import-format-flat]"""
        pieces = [Passage.of(top).trim(whitespace.JAVASCRIPT)]
        seen: set[str] = set()
        pending = [self._live(mentions_in(top)[::-1])]
        while pending:
            mention = next(pending[-1], None)
            if mention is None:
                pending.pop()
                continue
            path = self._path_of(mention, mention.written)
            target = self._open(mention, path, boundary, is_repeat=path in seen)
            if isinstance(target, Source):
                seen.add(path)
                pieces.append(Passage.own(f"\n\n[import of {mention.written}]\n"))
                pieces.append(Passage.of(target).trim(whitespace.JAVASCRIPT))
                pending.append(self._live(mentions_in(target)[::-1]))
        return Passage.join(pieces)

    def _live(self, mentions: list[Mention]) -> Iterator[Mention]:
        """Those that Gemini CLI acts on, for as long as our allowance lasts."""
        for mention in mentions:
            if self._allowance.is_spent:
                return
            if not self._allowance.spend():
                self._failures[mention] = ImportFailure.CONTEXT_TOO_LARGE
            elif mention.plain_because:
                self._failures[mention] = mention.plain_because
            else:
                yield mention

    def _open(
        self, mention: Mention, path: str, boundary: str, *, is_repeat: bool
    ) -> Source | ImportFailure:
        node = self._files.look(path)
        if self._files.is_file(path):
            self.imports[Import(mention.span, path)] = None
        if mention.written.startswith(_URL) or not is_within(node.real, boundary):
            failure = ImportFailure.OUTSIDE_PROJECT
        elif is_repeat:
            return ImportFailure.CYCLE
        elif node.kind in (MISSING, FOLDER):
            failure = ImportFailure.MISSING if node.kind is MISSING else ImportFailure.FOLDER
        elif (target := self._files.source(path)).obstacle:
            failure = ImportFailure.UNREADABLE
        elif not self._allowance.spend(target.size):
            failure = ImportFailure.CONTEXT_TOO_LARGE
        else:
            return target
        self._failures[mention] = failure
        return failure

    def _diagnose(self, mention: Mention, failure: ImportFailure, sent: set[str]) -> Problem | None:
        files, written = self._files, mention.written
        path = self._path_of(mention, written)
        bare = self._path_of(mention, written.rstrip(PUNCTUATION))
        target = next((each for each in (path, bare) if files.is_file(each)), None)
        if failure is not ImportFailure.CONTEXT_TOO_LARGE:
            if files.real(target) in sent if target else not looks_meant(written):
                return None
            if target is None and failure is ImportFailure.STRAY_BACKTICK:
                return None
            if target and failure is ImportFailure.MISSING:
                failure = ImportFailure.TRAILING_PUNCTUATION
        return Problem(mention.span.source.path, BrokenImport(failure, target), (mention.span,))

    def _path_of(self, mention: Mention, written: str) -> str:
        """From the folder of the importing file's name, even if that is a link."""
        if mention.plain_because is ImportFailure.HOME_NOT_EXPANDED:
            written = self._files.home + written[1:]
        return os.path.normpath(os.path.join(os.path.dirname(mention.span.source.path), written))

    def _stand_in(self, text: str, fixed_bytes: int, variable: str) -> Passage:
        self.true_sizes[text] = fixed_bytes + utf8_length(variable)
        return Passage.own(text)
