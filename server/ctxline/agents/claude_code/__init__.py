"""Claude Code: files from every folder above the start, rules, imports, and more on demand."""

from __future__ import annotations

from ctxline.agents.profile import Profile, Scene
from ctxline.files.snapshot import Reader
from ctxline.model.context import Context
from ctxline.model.launch import Launch

ID = "claude-code"
_OWN_NAMES = ("CLAUDE.md", "CLAUDE.local.md", ".claude")


def _detect(scene: Scene) -> str | None:
    return scene.first_named(*_OWN_NAMES)


def _launches(scene: Scene) -> list[Launch]:
    own = scene.folders_with(*_OWN_NAMES)
    return scene.starts(ID, own) + scene.visits(ID, own + scene.folders_with("AGENTS.md"))


def _build(files: Reader, launch: Launch) -> Context:
    from ctxline.agents.claude_code.loading import build

    return build(files, launch)


PROFILE = Profile(
    ID,
    "Claude Code",
    "2.1.358",
    names=(*_OWN_NAMES, "AGENTS.md"),
    detect=_detect,
    launches=_launches,
    build=_build,
)
