"""`ctxline check` gives the warnings that a situation calls for, and no others."""

import json
from pathlib import Path

import pytest

from tests.conformance import case_format, product

PATHS = sorted((Path(__file__).parent / "findings").glob("*.json"))


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_check_reports_exactly_the_real_losses(path):
    case = case_format.load(path)
    expect = case["expect"]
    done = product.run(case, ["check", "--format", "json", *case.get("args", [])])
    assert done.returncode in (0, 1), done.stderr.decode(errors="replace")
    assert done.stdout, done.stderr.decode(errors="replace")
    findings = json.loads(done.stdout)["findings"]
    warnings = [found for found in findings if found["severity"] in ("warning", "error")]
    notes = [found for found in findings if found["severity"] == "information"]

    assert done.returncode == int(bool(warnings))
    for wanted in expect["findings"]:
        match = next((found for found in warnings if matches(wanted, found)), None)
        assert match, f"missing {wanted} among {findings}"
        warnings.remove(match)
    assert [found for found in warnings if found["path"] not in expect.get("allow", [])] == []
    for wanted in expect.get("notes", []):
        assert any(matches(wanted, found) for found in notes), f"missing {wanted} among {notes}"


def matches(wanted, found):
    start, end = found["start_line"], found["end_line"]
    return (
        found["path"] == wanted["path"]
        and found["code"] in wanted["codes"]
        and ("agent" not in wanted or wanted["agent"] in found["agents"])
        and ("lines" not in wanted or [start, end] == wanted["lines"])
        and ("line" not in wanted or start <= wanted["line"] <= end)
    )
