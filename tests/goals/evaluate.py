"""Measures how often a goal's budget keeps the text that the goal needs.

    python tests/goals/evaluate.py CORPUS

CORPUS is a folder with a checkout of each repository that README.md lists. Each file in
goals.jsonl becomes the AGENTS.md of an empty project, with a budget of a quarter of its text.
A goal succeeds if every visible character of its lines is sent.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from ctxline import AgentContext

GOALS = Path(__file__).with_name("goals.jsonl")
TARGET = 0.9


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--goals", type=Path, default=GOALS)
    flags = parser.parse_args()
    totals, by_goal, by_position = Counter(), Counter(), Counter()
    for entry in map(json.loads, flags.goals.read_text(encoding="utf-8").splitlines()):
        path = flags.corpus / entry["file"]
        if not path.is_file():
            parser.error(f"{path} is missing")
        text = path.read_text(encoding="utf-8")
        lines = text.split("\n")
        needed = "\n".join(lines[entry["first_line"] - 1 : entry["last_line"]]).strip()
        is_kept = needed in message_for(entry["goal"], text)
        if not is_kept:
            print(f"missed ({entry['half']}): {entry['goal']}")
        totals[entry["half"]] += 1
        by_goal[entry["half"]] += is_kept
        by_position[entry["half"]] += needed in text[: len(text) // 4]
    for half, total in totals.items():
        print(f"{half}: {by_goal[half]} of {total} by goal, {by_position[half]} by first quarter")
    return int(any(by_goal[half] < TARGET * total for half, total in totals.items()))


def message_for(goal, text):
    with tempfile.TemporaryDirectory() as project:
        Path(project, "AGENTS.md").write_text(text, encoding="utf-8")
        rendering = AgentContext.load_project(project).render(len(text) // 16, goal=goal)
    assert len(rendering.message) <= len(text) // 4
    return rendering.message


if __name__ == "__main__":
    sys.exit(main())
