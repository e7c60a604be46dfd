"""ctxline.toml, and its JSON Schema."""

import json
import tomllib

import jsonschema
import pytest

from tests.settings import json_schema
from tests.support.trees import findings, rules, warnings, write

FILES = {"SOUL.md": "Hi.\n", "RULES.md": rules(9), "context/old/x.md": "", "context/a.md": "A.\n"}
MISTAKES = [
    ("exclud = []", 'There is no setting "exclud". Did you mean "exclude"?'),
    ('agent-home = "."', 'Did you mean "agent_home"?'),
    ('agents = ["layered", "codx"]', 'there is no agent "codx". Did you mean "codex"?'),
    ('exclude = "context"', '"exclude" is not used: it should be a valid list.'),
    ('ignore = ["near_limit"]', 'Did you mean "near-limit"?'),
    ('ignore = [{ path = "a", code = [] }]', 'Did you mean "codes"?'),
    ("near_limit = 10", "less than or equal to 1"),
    ("[limits]\nbudget = 1", 'There is no setting "limits"'),
]


@pytest.mark.parametrize(("mistake", "message"), MISTAKES)
def test_a_mistake_is_named_at_its_line_and_the_other_keys_apply(root, mistake, message):
    text = f"# exclud = 1\nbudget = 20\n{mistake}\n"
    found = findings(write(root, FILES | {"ctxline.toml": text}))
    (error,) = (each for each in found if each["severity"] == "error")
    assert (error["code"], error["path"], error["start_line"]) == (
        "invalid-config",
        "ctxline.toml",
        3,
    )
    assert message in error["message"]
    assert "dropped-part" in [each["code"] for each in found]
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(tomllib.loads(text), json_schema.generate())


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("\nbudget = \n", 2, "not valid TOML"),
        ("a = " + "[" * 5000, 1, "not valid TOML"),
        (b"# caf\xe9\n", 1, "not valid UTF-8"),
        ("budget = true", 1, "valid integer"),
        ('\nagent_home = "gone"', 2, "gone, is not a folder"),
    ],
    ids=range(5),
)
def test_settings_that_cannot_be_used(root, text, line, message):
    (error,) = findings(write(root, {"ctxline.toml": text}))
    assert (error["code"], error["start_line"]) == ("invalid-config", line)
    assert message in error["message"]


@pytest.mark.parametrize(
    ("setting", "left"),
    [
        ('ignore = ["dropped-part"]', []),
        ('ignore = [{ path = "context/" }]', ["RULES.md"]),
        ('ignore = [{ path = "*.md", codes = ["near-limit"] }]', ["RULES.md", "context/a.md"]),
        ('[[ignore]]\npath = "/RULES.md"\ncodes = ["dropped-part"]', ["context/a.md"]),
        ('exclude = ["context/*.md"]', ["RULES.md"]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_findings_are_left_out_by_code_and_path(root, setting, left, encoding):
    text = f"budget = 20\n{setting}\n"
    write(root, FILES | {"ctxline.toml": text.encode(encoding)})
    assert [each[1] for each in warnings(root)] == left
    jsonschema.validate(tomllib.loads(text), json_schema.generate())


def test_a_flag_beats_the_file(root):
    assert warnings(write(root, FILES | {"ctxline.toml": "budget = 20"}), "--budget", 999) == []


def test_the_published_schema_is_current():
    assert json.loads(json_schema.PATH.read_text()) == json_schema.generate(), json_schema.__doc__
