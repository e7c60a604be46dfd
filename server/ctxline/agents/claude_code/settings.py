"""Claude Code's settings files, merged as it merges them."""

from __future__ import annotations

import os
import re
from typing import Any

from ctxline.files.paths import child, is_within
from ctxline.files.repository import main_checkout, nearest_with
from ctxline.files.snapshot import Reader
from ctxline.model.causes import InvalidConfig, SwitchedOff
from ctxline.model.losses import Problem
from ctxline.model.source import Source
from ctxline.model.whitespace import BOM
from ctxline.settings.locate import line_of_key

EITHER, BOTH, _, MANAGED_ONLY = _MODES = (
    "claude-md-or-agents-md",
    "claude-md-and-agents-md",
    "claude-md",
    "managed-only",
)

_MODE_KEYS = ("pluginConfigs", "agents-md@builtin", "options", "instructionFiles")
_ABSENT = object()
_TEXT = ("a string", (str,))
_NUMBER = ("a number", (int, float))
_OBJECT = ("an object", (dict,))
_TYPES: dict[tuple[str, ...], tuple[str, tuple[type, ...]]] = {
    ("autoMemoryDirectory",): _TEXT,
    ("autoMemoryEnabled",): ("true or false", (bool,)),
    ("claudeMdExcludes",): ("a list of strings", (list,)),
    ("cleanupPeriodDays",): _NUMBER,
    ("env",): _OBJECT,
    ("model",): _TEXT,
    ("outputStyle",): _TEXT,
    ("permissions",): _OBJECT,
    ("permissions", "deny"): ("a list", (list,)),
    ("pluginConfigs",): _OBJECT,
    ("skillListingBudgetFraction",): _NUMBER,
    ("skillListingMaxDescChars",): _NUMBER,
}


class Settings:
    def __init__(self, files: Reader, cwd: str) -> None:
        self._files = files
        self.cwd = cwd
        moved = files.env.get("CLAUDE_CONFIG_DIR")
        self._moved = os.path.normpath(os.path.join(cwd, moved)) if moved else None
        self.config = self._moved or child(files.home, ".claude")
        self.checkout = nearest_with(files, cwd, (".git",))
        self.main = main_checkout(files, self.checkout) if self.checkout else None
        self.repository = self.main or self.checkout or cwd
        self.user_path = child(self.config, "settings.json")
        self.project_path = child(child(cwd, ".claude"), "settings.json")
        local = (
            child(child(each, ".claude"), "settings.local.json") for each in (cwd, self.repository)
        )
        self._layers: dict[str, object] = {}
        self.problems: list[Problem] = []
        for path in dict.fromkeys([self.user_path, self.project_path, *local]):
            if files.is_file(path):
                self._layers[path], fault = files.source(path).memo(_parse)
                self.problems += [Problem(path, fault)] if fault else []

    def each(self, *keys: str) -> list[tuple[Any, str]]:
        """Every value of a nested key, weakest first, with the file that sets it."""
        found = ((_at(values, keys), path) for path, values in self._layers.items())
        return [each for each in found if each[0] is not _ABSENT]

    def get(self, *keys: str) -> tuple[Any, str | None]:
        found = self.each(*keys)
        return found[-1] if found else (None, None)

    def variable(self, name: str) -> tuple[str, str | None]:
        """An environment variable, which a settings file can set too."""
        value, path = self.get("env", name)
        return (str(value) if path else self._files.env.get(name, "")), path

    def switch(self, name: str) -> SwitchedOff | None:
        """The cause to give, if this environment variable is on."""
        value, path = self.variable(name)
        is_on = value.strip().lower() in ("1", "true", "yes", "on")
        return SwitchedOff(name, path) if is_on else None

    @property
    def mode(self) -> str:
        """Which of CLAUDE.md and AGENTS.md are read. [agents-md-mode-only-from-user-settings]"""
        mode = _at(self._layers.get(self.user_path), _MODE_KEYS)
        return str(mode) if mode in _MODES else EITHER

    @property
    def older_model(self) -> str | None:
        """The chosen model, if it is of a generation that has other limits and another order."""
        model: str = self.variable("ANTHROPIC_MODEL")[0] or self.get("model")[0] or ""
        return model if model and re.search(r"claude-(?:3|[a-z]+-4)", model) else None

    @property
    def window(self) -> int:
        """The model's context window, in the characters that the agent reckons it holds."""
        model = self.older_model
        return 3_000_000 if not model else 4_000_000 if model.endswith("[1m]") else 800_000

    @property
    def mode_switch(self) -> SwitchedOff:
        return SwitchedOff(_MODE_KEYS[-1], self.user_path)

    @property
    def approves_outside_files(self) -> bool:
        """Ask only when it matters: the agent rewrites this large file all the time."""
        path = child(self._moved or self._files.home, ".claude.json")
        state = self._files.source(path).memo(_parse_state)
        keys = ("projects", self.repository, "hasClaudeMdExternalIncludesApproved")
        return _at(state, keys) is True

    def is_main_checkout(self, folder: str) -> bool:
        """Whether `folder` belongs to the checkout that this worktree lies in."""
        main, own = self.main, self.checkout
        if not (main and own and is_within(own, main)):
            return False
        return is_within(folder, main) and not is_within(folder, own)


def _at(value: object, keys: tuple[str, ...]) -> object:
    for key in keys:
        value = value.get(key, _ABSENT) if isinstance(value, dict) else _ABSENT
    return value


def _parse(source: Source) -> tuple[object, InvalidConfig | None]:
    """One fault costs the whole file. [excludes-lost-with-invalid-settings]"""
    ignored = "Claude Code ignores all of this file"
    if source.obstacle:
        return None, InvalidConfig(f"{ignored}.", 1, source.obstacle)
    if source.whole.is_blank:
        return None, None
    try:
        values = _strict_json(source.text)
    except (ValueError, RecursionError) as error:
        line = source.line_at(getattr(error, "pos", 0)) + 1
        detail = f"{ignored}: it is not strict JSON, which has no comments or trailing commas."
        return None, InvalidConfig(detail, line)
    if not isinstance(values, dict):
        return None, InvalidConfig(f"{ignored}: it must hold a JSON object.")
    for keys, (expected, types) in _TYPES.items():
        value: Any = _at(values, keys)
        if value is not _ABSENT and (type(value) not in types or _has_non_strings(keys, value)):
            detail = f"{ignored}: {'.'.join(keys)} must be {expected}."
            return None, InvalidConfig(detail, line_of_key(source, keys))
    return values, None


def _has_non_strings(keys: tuple[str, ...], value: Any) -> bool:
    return keys == ("claudeMdExcludes",) and not all(isinstance(each, str) for each in value)


def _parse_state(source: Source) -> object:
    try:
        return _strict_json(source.text) if source.text else None
    except (ValueError, RecursionError):
        return None


def _strict_json(text: str) -> object:
    import json

    # `int` raises on NaN and Infinity, which JSON does not have.
    return json.loads(" " + text[1:] if text.startswith(BOM) else text, parse_constant=int)
