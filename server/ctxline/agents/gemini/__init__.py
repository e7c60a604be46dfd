"""Gemini CLI: every named file from the project root down, with imports, and more on demand."""

from __future__ import annotations

from ctxline.agents.profile import Profile, Scene
from ctxline.files.snapshot import Reader
from ctxline.model.context import Context
from ctxline.model.launch import Launch

ID = "gemini"


def _detect(scene: Scene) -> str | None:
    return scene.first_named("GEMINI.md", ".gemini")


def _launches(scene: Scene) -> list[Launch]:
    folders = scene.folders_with("GEMINI.md")
    return scene.starts(ID, folders) + scene.visits(ID, folders)


def _build(files: Reader, launch: Launch) -> Context:
    from ctxline.agents.gemini.loading import build

    return build(files, launch)


PROFILE = Profile(
    ID,
    "Gemini CLI",
    "0.72.0",
    names=("GEMINI.md", ".gemini"),
    detect=_detect,
    launches=_launches,
    build=_build,
)
