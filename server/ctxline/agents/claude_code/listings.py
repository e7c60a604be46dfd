"""The output style, and the lists of subagents, skills and commands."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterable

from ctxline.agents.claude_code import catalogue, front_matter
from ctxline.agents.claude_code.catalogue import SKILL_FILE, Item, collated
from ctxline.agents.claude_code.cuts import meter_for
from ctxline.agents.claude_code.descriptions import (
    field_text,
    shortened,
    skill_description,
    subagent_description,
)
from ctxline.agents.claude_code.patterns import matches
from ctxline.agents.claude_code.scopes import scope_of, trigger_for
from ctxline.agents.claude_code.settings import Settings
from ctxline.agents.claude_code.transcript import Transcript
from ctxline.files.paths import child, downwards
from ctxline.files.snapshot import Reader
from ctxline.model.causes import Hidden, Misnamed, OverLimit, Unreadable
from ctxline.model.context import Layer
from ctxline.model.limits import Limit, Meter, Setting, Share
from ctxline.model.passage import DEFERRED, DROPPED, Edit, Passage
from ctxline.model.units import UTF16_UNITS, utf16_length
from ctxline.model.whitespace import JAVASCRIPT

_BUILT_IN = 6314
"""What the agent's own skills take before any of the user's."""
_MAX_DESCRIPTION = "skillListingMaxDescChars"
_FRACTION = "skillListingBudgetFraction"


class Listings:
    def __init__(self, files: Reader, settings: Settings, transcript: Transcript) -> None:
        self._files = files
        self._settings = settings
        self._transcript = transcript
        self._configs = catalogue.config_folders(files, settings)
        self._waiting: list[Item] = []
        self._reals: set[str] = set()

    def start(self, touch: str | None) -> None:
        """[skills-descriptions-listed]"""
        files = self._files
        # The user's own skill or command wins its name, but a project's subagent or style does.
        self._style()
        tops = self._folders("agents", is_user_first=False)
        subagents = (item for top in tops for item in catalogue.subagents_in(files, top))
        for item in _by_name(self._winners(subagents)):
            self._add(item, item.name, item.source.memo(subagent_description))
        skills = [item for top in self._folders("skills") for item in self._skills_in(top)]
        tops = self._folders("commands")
        commands = _by_name(item for top in tops for item in catalogue.commands_in(files, top))
        waiting = [item for item in skills if scope_of(item.source)]
        for item in waiting:
            if touch and matches(scope_of(item.source), touch, self._settings.cwd):
                self._waiting.append(item)
            else:
                self._defer(item, trigger_for(item.source))
        skills = [item for item in skills if not scope_of(item.source)]
        self._list([(item, None) for item in self._winners(skills + commands)], _BUILT_IN)

    def read(self, path: str) -> None:
        """Lists the skills that wait for this file, and those in the folders on its way."""
        found = [(item, trigger_for(item.source)) for item in self._waiting]
        for folder in downwards(self._settings.cwd, os.path.dirname(path))[:0:-1]:
            trigger = f"a file in {self._transcript.label(folder)}/"
            for item in self._winners(self._skills_in(child(child(folder, ".claude"), "skills"))):
                scope = scope_of(item.source)
                if not scope or matches(scope, path, self._settings.cwd):
                    found.append((item, trigger))
                else:
                    self._defer(item, trigger_for(item.source))
        self._list(sorted(found, key=lambda each: collated(each[0].name)), 0)

    def _folders(self, name: str, *, is_user_first: bool = True) -> list[str]:
        """A worktree that has no such folder takes its main checkout's."""
        settings, files = self._settings, self._files
        folders = [child(config, name) for config in self._configs]
        if settings.main and not files.is_folder(f"{settings.checkout}/.claude/{name}"):
            folders.append(os.path.join(settings.main, ".claude", name))
        folders.insert(0 if is_user_first else len(folders), child(settings.config, name))
        return [folder for folder in folders if files.is_folder(folder)]

    def _skills_in(self, top: str) -> list[Item]:
        skills = []
        for item in catalogue.skills_in(self._files, top):
            folder, name = os.path.split(item.source.path)
            if name != SKILL_FILE:
                self._transcript.refuse(item.source, Misnamed(child(folder, SKILL_FILE)))
            else:
                skills.append(item)
        return skills

    def _winners(self, items: Iterable[Item]) -> list[Item]:
        """The first file of each name."""
        winners: dict[str, Item] = {}
        for item in items:
            source = item.source
            if source.obstacle:
                self._transcript.refuse(source, Unreadable(source.obstacle))
            elif source.real in self._reals:
                continue
            elif winner := winners.get(item.name):
                self._transcript.refuse(source, Hidden(winner.source.path))
            else:
                winners[item.name] = item
            self._reals.add(source.real)
        return list(winners.values())

    def _style(self) -> None:
        name, _ = self._settings.get("outputStyle")
        tops = self._folders("output-styles", is_user_first=False) if name else ()
        styles = (item for top in tops for item in catalogue.styles_in(self._files, top))
        if style := next((each for each in styles if each.name == name), None):
            body = Passage.of(style.source).remove([(0, front_matter.body_start(style.source))])
            self._transcript.send(style.source, body.trim(JAVASCRIPT))

    def _list(self, items: list[tuple[Item, str | None]], used: int) -> None:
        """Every name is listed, then each description that still fits. [skills-listing-budget]"""
        rows = []
        for item, trigger in items:
            if _is_manual(item):
                self._add(item, "", _without_line(item.source.memo(skill_description)))
            else:
                rows.append((item, trigger, _shown_name(item), self._description(item)))
        if not rows:
            return
        used += sum(3 + utf16_length(name) for _, _, name, _ in rows)
        shares = [Share(item.source.path, 2 + utf16_length(line.text)) for item, *_, line in rows]
        caveat = "The budget depends on the model, and the agent's own skills share it."
        total = used + sum(share.size for share in shares)
        meter = Meter(self._budget(), total, tuple(shares), caveat=caveat)
        self._transcript.meters.append(meter)
        for (item, trigger, name, line), share in zip(rows, shares, strict=True):
            if used + share.size <= meter.limit.value:
                used += share.size
            else:
                line = line.edit([Edit(0, len(line.text), DROPPED, OverLimit(meter))])
            self._add(item, name, line, trigger)

    def _description(self, item: Item) -> Passage:
        line = item.source.memo(skill_description)
        size = utf16_length(line.text)
        value, set_by = self._number(_MAX_DESCRIPTION, 1536)
        # A meter for every short description would bury those that matter.
        if size * 2 > value:
            limit = self._limit(value, "limit for a description", _MAX_DESCRIPTION, set_by)
            meter = meter_for(limit, item.source.path, size)
            self._transcript.meters.append(meter)
            if meter.headroom < 0:
                return shortened(line, limit.value, OverLimit(meter))
        return line

    def _budget(self) -> Limit:
        """A share of the model's window, in characters."""
        name = "budget for skill descriptions"
        fixed, _ = self._settings.variable("SLASH_COMMAND_TOOL_CHAR_BUDGET")
        if re.fullmatch("[1-9][0-9]{0,11}", fixed):
            return Limit(int(fixed), UTF16_UNITS, name)
        window = 3_000_000
        if model := self._settings.older_model:
            window = 4_000_000 if model.endswith("[1m]") else 800_000
        fraction, set_by = self._number(_FRACTION, 0.01)
        return self._limit(window * min(fraction, 1), name, _FRACTION, set_by)._replace(raise_at=())

    def _number(self, key: str, default: float) -> tuple[float, str | None]:
        value, config = self._settings.get(key)
        return (value, config) if config and 0 < value < math.inf else (default, None)

    def _limit(self, value: float, name: str, key: str, config: str | None) -> Limit:
        set_by = Setting(config, (key,)) if config else None
        raise_at = (set_by or Setting(self._settings.project_path, (key,)),)
        return Limit(max(int(value), 1), UTF16_UNITS, name, set_by, raise_at)

    def _defer(self, item: Item, trigger: str) -> None:
        line = self._description(item)
        label, size = self._transcript.label(item.source.path), utf16_length(line.text)
        self._transcript.add(Layer(label, item.source.path, _without_line(line), size, 0, trigger))

    def _add(self, item: Item, name: str, line: Passage, trigger: str | None = None) -> None:
        """A layer's size is that of its line, since the body is not part of the context."""
        body = Passage.own(f"- {name}: " if line.text else f"- {name}") + line if name else line
        cost = utf16_length(body.text)
        lost = sum(utf16_length(each.text) for each in line.segments if each.cause)
        path = item.source.path
        self._transcript.add(
            Layer(self._transcript.label(path), path, body, cost + lost, cost, trigger)
        )


def _by_name(items: Iterable[Item]) -> list[Item]:
    return sorted(items, key=lambda item: collated(item.name))


def _is_manual(item: Item) -> bool:
    value = field_text(item.source, "disable-model-invocation")
    return value.strip().lower() in ("1", "true", "yes", "on")


def _shown_name(item: Item) -> str:
    alias = field_text(item.source, "name") if item.source.path.endswith(SKILL_FILE) else ""
    return f"{item.name} ({alias})" if alias and alias != item.name else item.name


def _without_line(line: Passage) -> Passage:
    return line.edit([Edit(0, len(line.text), DEFERRED)])
