"""ctxline and its peers, in turns, on the corpus."""

import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from tests.benchmarks.figures import compare, in_turns, percentile_99, row, timed
from tests.benchmarks.typist import Typist
from tests.support.client import CTXLINE
from tests.support.trees import environment

SERVE = [CTXLINE, "serve"]
EMPTY_COMMAND = "import argparse, os, typing; argparse.ArgumentParser().parse_args(); os._exit(0)"
FLOOR = [sys.executable, str(Path(__file__).with_name("floor.py"))]


def servers(largest, peers, scratch):
    root = shutil.copytree(largest, scratch / "typing", symlinks=True)
    path = root / "AGENTS.md"
    nested = max(root.glob("*/**/AGENTS.md"), key=lambda each: each.stat().st_size)
    shutil.copy(nested, path)

    def start(command):
        with Typist(command, root, path) as typist:
            return typist.start_ms

    starts = in_turns(15, ours=lambda: start(SERVE), floor=lambda: start(FLOOR))
    with (
        Typist(SERVE, root, path) as ours,
        Typist([str(peers / "rumdl"), "server"], root, path) as rumdl,
        Typist(FLOOR, root, path) as floor,
    ):
        ours.finish_work()
        keys = in_turns(500, ours=ours.keystroke, rumdl=rumdl.keystroke, floor=floor.keystroke)
        compare("keystroke to diagnostics; rumdl", keys["ours"], keys["rumdl"], 0.75)
        compare("the floor's keystroke; rumdl", keys["floor"], keys["rumdl"], None)
        for name, target in [("ours", 3), ("floor", None)]:
            label = "99th percentile; our median" if target else "the same for the floor"
            compare(label, keys[name], keys[name], target, summary=percentile_99)
        compare(
            "memory after those keystrokes; floor", [ours.megabytes], [floor.megabytes], 1.5, "MB"
        )
        more = in_turns(
            100,
            rumdl=rumdl.keystroke,
            first=ours.hover,
            hover=ours.hover,
            sidebar=ours.sidebar,
            disk=lambda: ours.disk_change(nested),
        )
        compare("hover; rumdl's keystroke", more["hover"], more["rumdl"], 0.5)
        compare("the first hover after a change", more["first"], more["rumdl"], 0.5)
        compare("keystroke to sidebar; rumdl's keystroke", more["sidebar"], more["rumdl"], 2)
        compare("change on disk to diagnostics; rumdl's keystroke", more["disk"], more["rumdl"], 4)
        compare("start to first diagnostics; floor", starts["ours"], starts["floor"], 1.3)
        compare(
            "memory with the sidebar in use too; floor",
            [ours.megabytes],
            [floor.megabytes],
            1.5,
            "MB",
        )
        row("idle, percent of a core", "over 20 s", ours.process.cpu_percent(20), 1)


def checks(repositories, largest, peers):
    def run(root, *command):
        options = {"cwd": root, "env": environment(root), "capture_output": True}
        return lambda: timed(lambda: _ran(subprocess.run(command, **options)))

    medians = []
    for root in repositories:
        commands = {"ours": run(root, CTXLINE, "check")}
        commands["floor"] = run(root, sys.executable, "-c", EMPTY_COMMAND)
        commands["doctor"] = run(root, peers / "agents-doctor", "check")
        commands |= {"agnix": run(root, peers / "agnix", ".")} if root == largest else {}
        samples = in_turns(15, **commands)
        medians.append([statistics.median(samples[name]) for name in ("ours", "floor", "doctor")])
        if root == largest:
            compare(
                "`check` on the largest repository; agnix", samples["ours"], samples["agnix"], 1
            )
    ours, floor, doctor = zip(*medians, strict=True)
    for name, times, target in [
        ("`check`, geometric mean over the corpus; agents-doctor", ours, 0.5),
        ("a Python command that only parses its flags; agents-doctor", floor, None),
    ]:
        mean, reference = map(statistics.geometric_mean, (times, doctor))
        ratios = [one / other for one, other in zip(times, doctor, strict=True)]
        spread = f" ({min(ratios):.2f}-{max(ratios):.2f})"
        row(name, f"{mean:.1f} against {reference:.1f} ms", mean / reference, target, spread)


def _ran(done):
    assert done.returncode in (0, 1), (done.args, done.stderr)
