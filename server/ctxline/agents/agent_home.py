"""The files of an agent home, which the layered and sgr-agent profiles both read."""

from __future__ import annotations

import os
from collections.abc import Iterable

from ctxline.agents.profile import Scene
from ctxline.files.paths import child
from ctxline.files.snapshot import Reader
from ctxline.model.launch import Launch

PROJECT_NAMES = ("AGENTS.md", "CLAUDE.md", os.path.join(".claude", "CLAUDE.md"))
LOCAL_NAMES = ("AGENTS.local.md", "CLAUDE.local.md")
RULES_FOLDERS = (os.path.join(".agents", "rules"), os.path.join(".claude", "rules"))


def homes_in(scene: Scene) -> list[str]:
    """The setting; else the root with a SOUL.md; else each subfolder with one; else the root."""
    files, root = scene.files, scene.root
    if scene.options.agent_home is not None:
        return [scene.options.agent_home]
    if has_soul(files, root):
        return [root]
    subfolders = (child(root, name) for name in sorted(files.names(root) or ()))
    homes = [each for each in subfolders if has_soul(files, each)]
    return [each for each in homes if not scene.is_excluded(child(each, "SOUL.md"))] or [root]


def has_soul(files: Reader, folder: str) -> bool:
    path = child(folder, "SOUL.md")
    return files.exists(path) or files.look(path).is_link


def launches_for(agent: str, scene: Scene, homes: Iterable[str]) -> list[Launch]:
    return [Launch(agent, scene.root, scene.options._replace(agent_home=home)) for home in homes]


def launch_in(agent: str, scene: Scene, folder: str) -> Launch:
    """A folder with a SOUL.md names the home. Any other is the project."""
    if scene.options.agent_home is None and has_soul(scene.files, folder):
        return launches_for(agent, scene, [folder])[0]
    return launches_for(agent, scene, homes_in(scene))[0]._replace(folder=folder)


def markdown_in(files: Reader, folder: str) -> list[str]:
    """The folder's own .md files, by the bytes of their names."""
    names = [name for name in files.names(folder) or () if name.endswith(".md") and name != ".md"]
    return [child(folder, name) for name in sorted(names, key=os.fsencode)]


def stem_of(path: str) -> str:
    # A name that is not UTF-8 must not leave a lone surrogate in the message.
    return os.fsencode(os.path.basename(path)[:-3]).decode(errors="replace")
