"""Whether any parser or cutter takes more than linear time on text made to hurt it."""

import contextlib
import gc
import time

from ctxline.agents.registry import PROFILES
from ctxline.ide.findings import all_findings
from ctxline.ide.hover import FileHovers
from tests.benchmarks.figures import row
from tests.support.trees import workspace, write

PIECES = list('\n\r \t#`@[<>*-\\"{\u200b🚲')
PIECES += ["# a\n", "a\n=\n", "```\n", "` ``", "@a ", "@a.md ", "@x.md\n", "(@x.md)", "@./"]
PIECES += ["[a](", "- ", "<!--", "<!-- a -->\n", "<a>\n", "---\n", "> ", "- must\n", "\n\n\n"]
PIECES += ["a\r\n", "§\n", "e\u0301", "ignore ", "you ", "curl ", "send ", "<div ", "paths: a\n"]
PIECES += ["/*", "a.", "[a]\n", "{}\n"]
NAMES = ["AGENTS.md", "CLAUDE.md", "GEMINI.md", "SOUL.md", "MEMORY.jsonl", ".hermes.md"]
NAMES += [".claude/rules/r.md", ".claude/skills/s/SKILL.md", "opencode.jsonc", ".gitignore"]
NAMES += ["ctxline.toml", ".codex/config.toml", ".gemini/settings.json", ".claude/settings.json"]
_SMALL, _GROWTH = 8_000, 8


def growth(scratch):
    results = []
    for index, piece in enumerate(PIECES):
        for opening in ("", "---\n"):
            root = scratch / f"hostile-{index}"
            small, large = (_seconds(root, opening, piece, _SMALL * n) for n in (1, _GROWTH))
            results.append((large / small, large, opening + piece))
    ratio, seconds, piece = max(results)
    slowest = max(each[1] for each in results)
    name = f"{_GROWTH} times the hostile text, the worst of {len(results)} kinds"
    row(
        name,
        f"{seconds * 1000:.0f} ms for `{piece!a}`; slowest {slowest:.1f} s",
        ratio,
        2 * _GROWTH,
    )


def _seconds(root, opening, piece, size):
    """Every file holds the text, and every agent reads."""
    text = opening + piece * (size // len(piece)) + "\n---\n" * bool(opening)
    write(root, {".git/HEAD": "", "x.md": "X.\n"} | {name: text + name for name in NAMES})
    with _without_collection():
        start = time.process_time()
        built = workspace(root, agents=tuple(PROFILES), budget=100)
        all_findings(built)
        FileHovers(built, str(root / "AGENTS.md"), str).at(0)
        return time.process_time() - start


@contextlib.contextmanager
def _without_collection():
    gc.disable()
    yield
    gc.enable()
