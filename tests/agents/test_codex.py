"""Codex's findings about its config. What it sends is pinned by the conformance cases."""

import json
import random

import pytest

from tests.agents.reports import report, warnings

RULE = "Keep this rule.\n"
PROJECT = ".codex/config.toml"
USER = "home/.codex/config.toml"
TRUSTED = '[projects."{ROOT}/repo"]\ntrust_level = "trusted"\n'


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        (PROJECT, 'key = "SECRET"\nSECRET SECRET\n', 2),
        (PROJECT, '\nproject_doc_max_bytes = "SECRET"\n', 2),
        (PROJECT, "project_doc_max_bytes = -1\n", 1),
        (PROJECT, '\nmodel_instructions_file = "SECRET"\n', 2),
        (PROJECT, 'model_instructions_file = "blank.md"\n', 1),
        (PROJECT, 'model_instructions_file = "latin.md"\n', 1),
        (USER, '\nprofile = "SECRET"\n', 2),
        (USER, '\n[projects."/SECRET"]\ntrust_level = "SECRET"\n', 2),
    ],
)
def test_a_config_that_stops_the_agent_is_reported_without_its_values(path, text, line):
    files = {".codex/blank.md": " \n", ".codex/latin.md": {"base64": "Y2Fm6Qo="}}
    (found,) = report("codex", files | {"AGENTS.md": RULE, USER: TRUSTED, path: text})
    assert (found["code"], found["start_line"]) == ("invalid-config", line)
    assert "SECRET" not in json.dumps(found)


@pytest.mark.parametrize(
    "files",
    [
        {USER: TRUSTED, PROJECT: 'profile = "x"\n'},
        {USER: TRUSTED, PROJECT: "history = {\n  max_bytes = 1,\n}\n"},
        {USER: f'project_doc_max_bytes = "x"\n{TRUSTED}', PROJECT: "project_doc_max_bytes = 999"},
        {USER: "", PROJECT: "not TOML"},
    ],
)
def test_a_config_that_the_agent_starts_with_is_silent(files):
    assert report("codex", files | {"AGENTS.md": RULE}) == []


def test_no_config_raises():
    rng = random.Random(1)
    keys = ["project_root_markers", "project_doc_fallback_filenames", "model_instructions_file"]
    values = ['"\\u0000"', '["\\u0000", "", "/", ".."]', "[[]]", "{a = 1,}", '""', "[" * 5000]
    for _ in range(10):
        text = "".join(f"{key} = {rng.choice(values)}\n" for key in rng.sample(keys, 2))
        found = warnings("codex", {"AGENTS.md": RULE, USER: text})
        assert {code for code, _, _ in found} <= {"invalid-config"}
