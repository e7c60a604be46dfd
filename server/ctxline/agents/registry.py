"""Every profile, in the order that reports list them."""

from __future__ import annotations

from ctxline.agents import (
    claude_code,
    codex,
    gemini,
    hermes,
    layered,
    openclaw,
    opencode,
    sgr_agent,
)

PROFILES = {
    profile.id: profile
    for profile in (
        layered.PROFILE,
        openclaw.PROFILE,
        hermes.PROFILE,
        codex.PROFILE,
        claude_code.PROFILE,
        gemini.PROFILE,
        opencode.PROFILE,
        sgr_agent.PROFILE,
    )
}
DEFAULT = layered.PROFILE
