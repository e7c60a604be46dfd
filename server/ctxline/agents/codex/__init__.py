"""Codex CLI: one file a folder from the project root down, cut where a byte budget runs out."""

from __future__ import annotations

from ctxline.agents.agent_home import has_soul
from ctxline.agents.codex.config import fallback_names
from ctxline.agents.near_misses import folders_with_near_misses, spellings
from ctxline.agents.profile import Profile, Scene, build_in
from ctxline.model.launch import Launch

ID = "codex"


def _detect(scene: Scene) -> str | None:
    if own := scene.first_named(".codex", "AGENTS.override.md"):
        return own
    if has_soul(scene.files, scene.root) or scene.owner_of(scene.root) == "hermes":
        return None
    if scene.first_named(".hermes.md", "HERMES.md"):
        return None
    return scene.first_named("AGENTS.md")


def _launches(scene: Scene) -> list[Launch]:
    names = ("AGENTS.override.md", "AGENTS.md", ".codex", *fallback_names(scene.files, scene.root))
    folders = scene.folders_with(*names) + folders_with_near_misses(scene, "AGENTS.md")
    return scene.starts(ID, folders)


PROFILE = Profile(
    ID,
    "Codex",
    "0.177.3",
    names=(".codex", "AGENTS.override.md", *spellings("AGENTS.md")),
    detect=_detect,
    launches=_launches,
    build=build_in(f"{__name__}.loading"),
    configured_names=fallback_names,
)
