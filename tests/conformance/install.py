"""Installs a real agent into a folder of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

# For each agent: its package, and the version that the profile was checked against.
PACKAGES = {
    "claude-code": ("@anthropic-ai/claude-code", "2.1.358"),
    "codex": ("@openai/codex", "0.177.3"),
    "gemini": ("@google/gemini-cli", "0.72.0"),
    "hermes": ("hermes-agent", "0.19.0"),
    "openclaw": ("openclaw", "2026.9.6"),
    "opencode": ("opencode-ai", "1.19.5"),
}
NEED_INSTALL_SCRIPTS = ("claude-code", "openclaw")


def install(agent: str, version: str, tools: Path) -> Path:
    """The folder that holds this version. It is installed unless it is there already."""
    package, checked = PACKAGES[agent]
    folder = tools / (agent if version == checked else f"{agent}-{version}")
    if _is_installed(agent, version, folder):
        return folder
    if agent == "hermes":
        pip = [sys.executable, "-m", "uv", "pip", "install", "--python", "/usr/bin/python3"]
        subprocess.run([*pip, "--target", folder, f"{package}=={version}"], check=True)
    else:
        if agent == "openclaw" and not (folder / "bin/node").exists():
            create = ["micromamba", "create", "-y", "-p", folder, "-c", "conda-forge"]
            subprocess.run([*create, "nodejs>=24.16,<25"], check=True)
        scripts = [] if agent in NEED_INSTALL_SCRIPTS else ["--ignore-scripts"]
        env = os.environ | {"PATH": f"{folder}/bin:{os.environ['PATH']}"}
        npm = ["npm", "install", "-g", *scripts, "--prefix", folder, f"{package}@{version}"]
        subprocess.run(npm, env=env, check=True)
    if not _is_installed(agent, version, folder):
        raise OSError(f"{folder} does not hold {package} {version}; give an exact version")
    return folder


def _is_installed(agent: str, version: str, folder: Path) -> bool:
    if agent == "hermes":
        return (folder / f"hermes_agent-{version}.dist-info").is_dir()
    manifest = folder / "lib/node_modules" / PACKAGES[agent][0] / "package.json"
    return manifest.is_file() and json.loads(manifest.read_text())["version"] == version
