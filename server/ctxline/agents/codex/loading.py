"""What Codex sends: text from its config, the global file, then the project's files."""

from __future__ import annotations

import os
from collections.abc import Iterator

from ctxline.agents import layers as make
from ctxline.agents.codex.config import BASE_PROMPT_FILE, DEVELOPER_TEXT, Config, read_config
from ctxline.agents.near_misses import near_misses
from ctxline.files.decoding import strict_utf8
from ctxline.files.paths import child
from ctxline.files.snapshot import Reader
from ctxline.files.store import FILE, LOOP, MISSING
from ctxline.model import whitespace
from ctxline.model.causes import Cause, Collateral, Hidden, Misnamed, OverLimit, Untrusted
from ctxline.model.context import Context, Layer
from ctxline.model.launch import Launch
from ctxline.model.limits import Meter, Setting, Share
from ctxline.model.passage import CUT, DROPPED, REMOVED, Passage
from ctxline.model.source import Obstacle, Source
from ctxline.model.units import BYTES


def build(files: Reader, launch: Launch) -> Context:
    config = read_config(files, launch.folder)
    context = _Build(files, launch, config).context()
    if not config.assumes_trust:
        return context
    without_trust = _Build(files, launch, config._replace(layers=())).context()
    setting = Setting(config.layers[-1].path, (), needs_trust=True)
    return context.with_problems(make.resting_on_trust(context, without_trust, setting))


class _Build:
    def __init__(self, files: Reader, launch: Launch, config: Config) -> None:
        self._files = files
        self._launch = launch
        self._config = config
        self._skipped: list[Layer] = []
        self._problems = config.problems

    def context(self) -> Context:
        layers = [*self._config_layers(), *self._global_layers()]
        chosen = self._project_files()
        shares = tuple(Share(each.path, each.size) for each in chosen if not _is_blank(each.text))
        meter = Meter(self._config.limit, sum(share.size for share in shares), shares)
        layers += self._within_budget(chosen, meter)
        return Context(
            BYTES,
            [*layers, *self._skipped, *self._misnamed()],
            meters=[meter],
            problems=self._problems + make.garbling_in(layers),
        )

    def _config_layers(self) -> Iterator[Layer]:
        if found := self._config.get(BASE_PROMPT_FILE):
            name, config_path = found
            name = os.path.join(self._files.home, name[2:]) if name.startswith("~/") else name
            path = os.path.normpath(os.path.join(os.path.dirname(config_path), name))
            source = self._files.source(path, strict_utf8)
            if source.obstacle or _is_blank(source.text):
                reason = "must name a UTF-8 file that is not blank"
                self._problems.append(self._config.refusal(BASE_PROMPT_FILE, reason))
            else:
                yield self._trimmed(source)
        if found := self._config.get(DEVELOPER_TEXT):
            yield make.measured(DEVELOPER_TEXT, None, Passage.own(found[0]), BYTES)

    def _global_layers(self) -> Iterator[Layer]:
        """Unlike a project's, a blank global override hides nothing. [empty-override]"""
        winner = None
        for name in ("AGENTS.override.md", "AGENTS.md"):
            path = child(self._config.home, name)
            if not self._files.is_file(path):
                continue
            source = self._files.source(path)
            if winner:
                self._hide(source, winner)
            elif source.obstacle or not _is_blank(source.text):
                winner = path
                yield self._trimmed(source)

    def _trimmed(self, source: Source) -> Layer:
        label = self._label(source.path)
        if source.obstacle:
            return make.unreadable(label, source, BYTES)
        return make.measured(label, source.path, Passage.of(source).trim(whitespace.UNICODE), BYTES)

    def _project_files(self) -> list[Source]:
        """The first candidate that is a file in each folder, unless all of them are given up."""
        files, names = self._files, self._config.names
        chosen: list[Source] = []
        refusal: Cause | None = None
        for folder in self._config.folders:
            winner = None
            for name in names:
                path = child(folder, name)
                kind, _, is_link, _ = files.look(path)
                if kind is MISSING and not is_link:
                    continue
                if kind is FILE and winner:
                    self._hide(files.source(path), winner)
                elif kind is FILE:
                    winner = path
                    chosen.append(files.source(path))
                elif not winner and make.is_obstructed(files, path):
                    refusal = Collateral(path) if kind is LOOP else refusal
                    self._skipped.append(
                        make.unreadable(self._label(path), files.source(path), BYTES)
                    )
        if self._config.is_untrusted:
            refusal = Untrusted(self._config.user_path)
        if refusal is None:
            return chosen
        self._skipped += [
            make.unread(self._label(each.path), each, refusal, BYTES) for each in chosen
        ]
        return []

    def _within_budget(self, chosen: list[Source], meter: Meter) -> Iterator[Layer]:
        left = meter.limit.value
        cause = OverLimit(meter)
        for source in chosen:
            label = self._label(source.path)
            is_cut_first = source.obstacle is Obstacle.TOO_LARGE and left <= len(source.data)
            if source.obstacle and not is_cut_first:
                yield make.unreadable(label, source, BYTES)
                continue
            body = _first_bytes(source, left, cause)
            cost = min(left, source.size) if body.text else 0
            left -= cost
            yield Layer(label, source.path, body, source.size, cost)

    def _misnamed(self) -> Iterator[Layer]:
        files, folder = self._files, self._launch.folder
        paths = list(near_misses(files, folder, "AGENTS.md", self._launch.options.root))
        misplaced = os.path.join(folder, ".codex", "AGENTS.md")
        if files.is_file(misplaced) and os.path.dirname(misplaced) != self._config.home:
            paths.append(misplaced)
        for path in paths:
            if os.path.basename(path) not in self._config.names or path == misplaced:
                cause = Misnamed(child(folder, "AGENTS.md"))
                yield make.unread(self._label(path), files.source(path), cause, BYTES)

    def _hide(self, source: Source, winner: str) -> None:
        self._skipped.append(make.hidden(self._label(source.path), source, Hidden(winner), BYTES))

    def _label(self, path: str) -> str:
        return make.label_for(path, self._files, self._launch.options.root)


def _first_bytes(source: Source, left: int, cause: OverLimit) -> Passage:
    """The cut goes by bytes on disk. If what it leaves is blank, that is not sent either."""
    whole, text = Passage.of(source), source.text
    if _is_blank(text) and not source.obstacle:
        return whole.lose(REMOVED)
    if source.size <= left:
        return whole
    if left == 0:
        return whole.lose(DROPPED, cause)
    head = source.data[:left].decode(errors="replace")
    if _is_blank(head):
        return whole.lose(CUT, cause)
    if text.startswith(head):
        return whole.cut(len(head), len(text), cause)
    # A character that is split arrives as U+FFFD. [budget-cut-inside-character]
    return whole.cut(len(head) - 1, len(text), cause, Passage.own("\ufffd"))


def _is_blank(text: str) -> bool:
    return not text.lstrip(whitespace.UNICODE)
