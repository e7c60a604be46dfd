"""Hermes Agent: a soul, one project source and memories, each scanned before it is sent."""

from __future__ import annotations

from ctxline.agents.profile import Profile, Scene
from ctxline.files.snapshot import Reader
from ctxline.model.context import Context
from ctxline.model.launch import Launch

ID = "hermes"
_OWN_NAMES = (".hermes.md", "HERMES.md")


def _detect(scene: Scene) -> str | None:
    return scene.first_named(*_OWN_NAMES)


def _launches(scene: Scene) -> list[Launch]:
    return scene.starts(ID, scene.folders_with(*_OWN_NAMES))


def _build(files: Reader, launch: Launch) -> Context:
    from ctxline.agents.hermes.loading import build

    return build(files, launch)


PROFILE = Profile(
    ID,
    "Hermes",
    "0.19.0",
    names=_OWN_NAMES,
    detect=_detect,
    launches=_launches,
    build=_build,
)
