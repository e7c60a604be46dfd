"""Compare `ctxline render` with a real agent, which runs sealed against a mock model.

Exit 0: all that ran agreed. 1: a disagreement, drift, or nothing ran. 2: could not run.
"""

import argparse
import subprocess
import sys
from collections import Counter
from pathlib import Path

from tests.conformance import case_format, sandbox, trees
from tests.conformance.agreement import Disagreement, disagreement
from tests.conformance.case_format import Case
from tests.conformance.install import PACKAGES, install
from tests.conformance.sandbox import NoRequestError, RealAgent
from tests.conformance.shrink import shrink

TOOLS = Path(__file__).resolve().parents[2] / ".tools"


def main() -> int:
    options = _parser().parse_args()
    checked = PACKAGES[options.agent][1]
    version = options.version or checked
    stored = options.cases
    if stored == [] or (stored is None and version != checked):
        stored = sorted((case_format.CASES / options.agent).glob("*.json"))
    try:
        folder = install(options.agent, version, options.tools.resolve())
        agent = RealAgent(options.agent, version, folder, options.reuse)
        passed = [_replay(agent, stored, options)] if stored else []
        if options.trees:
            passed.append(_compare_trees(agent, options))
    except (OSError, subprocess.SubprocessError) as error:
        print(f"cannot run {options.agent}: {error}", file=sys.stderr)
        return 2
    return 0 if passed and all(passed) else 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m tests.conformance.compare", description=__doc__)
    add = parser.add_argument
    add("agent", choices=PACKAGES)
    add("--trees", type=int, default=0, metavar="N", help="how many random trees to compare")
    add("--seed", type=int, default=1)
    add("--first", type=int, default=0, metavar="N", help="the number of the first tree")
    add("--version", help="another version, which is checked on the stored cases too")
    add("--tools", type=Path, default=TOOLS, metavar="DIR", help="where agents are installed")
    add("--cases", type=Path, nargs="*", help="run the agent on these stored cases, or on all")
    add("--record", action="store_true", help="write the markers it sends into those cases")
    add("--show", action="store_true", help="print all that the agent sends")
    add("--reuse", action="store_true", help="keep the agent's earlier answer for a known tree")
    add("--shrink", type=int, default=40, metavar="N", help="runs spent on each disagreement")
    add("--save", type=Path, metavar="DIR", help="where disagreements go; default: the cases")
    return parser


def _replay(agent: RealAgent, paths: list[Path], options: argparse.Namespace) -> bool:
    drifted = 0
    for path in paths:
        case = case_format.load(path)
        try:
            sent = agent.sent(case)
        except NoRequestError as error:
            problems = [f"no request: {error}"]
        else:
            if options.show:
                print(sent)
            if options.record:
                case["version"] = agent.version
                case.setdefault("expect", {})["markers"] = case_format.runs(sent)
                case_format.save(path, case)
            problems = case_format.mismatches(case, sent)
        drifted += bool(problems)
        print(f"{path.stem}: {'; '.join(problems) or 'as recorded'}", flush=True)
    print(f"{agent.name} {agent.version}: {drifted} of {len(paths)} stored cases drifted")
    return not drifted


def _compare_trees(agent: RealAgent, options: argparse.Namespace) -> bool:
    counts: Counter[str] = Counter()
    for number in range(options.first, options.first + options.trees):
        case = trees.generate(agent.name, options.seed, number)
        try:
            sent = agent.sent(case)
        except NoRequestError as error:
            counts["refused"] += 1
            print(f"tree {number}: no request: {str(error)[-300:]!r}", flush=True)
            continue
        if options.show:
            print(sent)
        found = _judge(case, sent)
        if found is None:
            counts["agreed"] += 1
            counts["empty"] += not case_format.runs(sent)
            continue
        counts["disagreed"] += 1
        print(f"tree {number}: {found.summary}", flush=True)
        path = (options.save or case_format.CASES / agent.name) / f"tree-{options.seed}-{number}"
        _keep(agent, case, found, options.shrink, path.with_suffix(".json"))
    print(
        f"{agent.name} {agent.version}, seed {options.seed}: {counts['agreed']} agreed"
        f" ({counts['empty']} on sending nothing), {counts['disagreed']} disagreed,"
        f" {counts['refused']} made no request"
    )
    return counts["agreed"] > 0 and not counts["disagreed"]


def _judge(case: Case, sent: str) -> Disagreement | None:
    done = sandbox.rendered(case)
    if done.returncode:
        summary = f"ctxline exited with {done.returncode}: {done.stderr[-400:]!r}"
        return Disagreement(summary, {"markers": case_format.runs(sent)})
    return disagreement(case, sandbox.ROOT, sent, done.stdout.decode())


def _keep(agent: RealAgent, case: Case, found: Disagreement, attempts: int, path: Path) -> None:
    def disagrees(smaller: Case) -> bool:
        nonlocal found
        if not trees.is_comparable(smaller):
            return False
        try:
            again = _judge(smaller, agent.sent(smaller))
        except NoRequestError:
            return False
        found = again or found
        return again is not None

    smallest = shrink(case, disagrees, attempts)
    head = {"agent": agent.name, "version": agent.version, "about": "Shrunk from a random tree."}
    case_format.save(path, head | smallest | {"expect": found.expect})
    print(f"  saved {path}: {found.summary}", flush=True)


if __name__ == "__main__":
    sys.exit(main())
