"""OpenClaw: six files from its workspace folder, each cut in the middle to fit."""

from __future__ import annotations

from ctxline.agents.profile import Profile, Scene
from ctxline.files.paths import relative
from ctxline.files.snapshot import Reader
from ctxline.model.context import Context
from ctxline.model.launch import Launch

ID = "openclaw"
_COMPANIONS = ("USER.md", "HEARTBEAT.md", "TOOLS.md", ".openclaw")


def _detect(scene: Scene) -> str | None:
    return next((f"{relative(each, scene.root)}/SOUL.md" for each in _workspaces(scene)), None)


def _launches(scene: Scene) -> list[Launch]:
    return [Launch(ID, each, scene.options) for each in _workspaces(scene) or [scene.root]]


def _workspaces(scene: Scene) -> list[str]:
    companions = set(scene.folders_with(*_COMPANIONS))
    return [folder for folder in scene.folders_with("SOUL.md") if folder in companions]


def _build(files: Reader, launch: Launch) -> Context:
    from ctxline.agents.openclaw.loading import build

    return build(files, launch)


PROFILE = Profile(
    ID,
    "OpenClaw",
    "2026.9.6",
    names=("SOUL.md", *_COMPANIONS),
    detect=_detect,
    launches=_launches,
    build=_build,
    owns=lambda scene, folder: folder in _workspaces(scene),
)
