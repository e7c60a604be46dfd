import json
import os

import jsonschema
import pytest

from tests.support.trees import PROJECT, ctxline, rules, write

SARIF_SCHEMA = PROJECT / ".tools/sarif/package/lib/schemas/sarif-2.1.0-rtm.5.json"
FILES = {
    "ctxline.toml": "budgit = 1\n",
    "AGENTS.md": rules(650),
    "a, 100%/AGENTS.md": "# [x](1)\n" + rules(9),
}


def test_sarif_is_valid_against_the_schema(root):
    if not SARIF_SCHEMA.exists() and not os.environ.get("CI"):
        pytest.skip("make test fetches the SARIF schema")
    report = json.loads(ctxline(write(root, FILES), "check", "--format", "sarif").stdout)
    jsonschema.validate(report, json.loads(SARIF_SCHEMA.read_text()))

    (run,) = report["runs"]
    assert {each["level"] for each in run["results"]} == {"note", "warning", "error"}
    (cut,) = (each for each in run["results"] if each["ruleId"] == "truncated-file")
    assert "\\[x\\](1)" in cut["message"]["text"]
    assert cut["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%2C%20100%25/AGENTS.md", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 7, "endLine": 10},
    }


def test_github_annotations_have_paths_from_the_top_of_the_repository(root):
    done = ctxline(write(root / "bot", FILES), "check", "--format", "github")
    heads = [line.split("::")[1] for line in done.stdout.splitlines()]
    assert done.returncode == 1
    assert heads[-2:] == [
        "warning file=bot/a%2C 100%25/AGENTS.md,line=7,endLine=10,title=ctxline truncated-file",
        "error file=bot/ctxline.toml,line=1,endLine=1,title=ctxline invalid-config",
    ]
