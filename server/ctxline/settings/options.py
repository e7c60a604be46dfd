"""Turns settings into the options of a launch."""

from __future__ import annotations

import os

from ctxline.files.paths import child, relative
from ctxline.files.snapshot import Reader
from ctxline.model.causes import InvalidConfig
from ctxline.model.launch import Options
from ctxline.model.limits import Setting
from ctxline.model.losses import Problem
from ctxline.settings.locate import line_of_key
from ctxline.settings.values import FILE_NAME, Settings


def options_for(
    files: Reader, root: str, in_file: Settings, overrides: Settings
) -> tuple[Options, list[Problem]]:
    """`overrides` come from flags or the editor, and beat the file."""
    settings = overrides.over(in_file)
    path = child(root, FILE_NAME)
    home, problems = settings.agent_home, []
    if home is not None:
        is_from_home = home == "~" or home.startswith("~/")
        home = os.path.normpath(os.path.join(root, files.home + home[1:] if is_from_home else home))
        if not files.is_folder(home):
            place = home if overrides.agent_home else path
            line = line_of_key(files.source(place), ("agent_home",))
            detail = f"The agent home, {relative(home, root)}, is not a folder."
            problems.append(Problem(place, InvalidConfig(detail, line)))
    is_from_file = overrides.budget is None and in_file.budget is not None
    set_by = Setting(path, ("budget",)) if is_from_file else None
    roles = settings.roles or ()
    return Options(root, home, settings.budget, set_by, settings.tokenizer, roles), problems
