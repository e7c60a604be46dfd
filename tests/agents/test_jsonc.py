import json
import random

import pytest

from ctxline.agents.jsonc import parse_jsonc

PIECES = [*'{}[]",:\\/*\n 1', "//", "/*", "*/", '"a"', "{env:A}", "{file:", "NaN", "\ufeff", "\0"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('{\n/* a\nb */ "a": 1,\n}', (3, 4)),  # Python 3.13 points at the comma, 3.11 past it
        ("{'a': 1}", (1,)),
        ('// note\n{"a" 1}', (2,)),
        ('{"a": NaN}', (1,)),
        ('{"a": 1/**/2}', (1,)),
        ("[]", (1,)),
        ("", (1,)),
    ],
)
def test_what_json_parse_refuses_is_an_error_on_its_line(text, line):
    assert parse_jsonc(text).error_line in line


def test_trailing_commas_and_variables_are_optional():
    text = '{"a": ["x,]", /* c */ ], "b": {env:B}, "c": "{env:C}",}'
    parsed = parse_jsonc(text, trailing_commas=True, variables=True)
    assert parsed.table == {"a": ["x,]"], "b": [], "c": "{env:C}"}
    assert parse_jsonc('{"a": [,]}', trailing_commas=True).error_line == 1


def test_strings_are_never_taken_for_syntax_and_noise_never_raises():
    rng = random.Random(1)
    for _ in range(2000):
        noise = "".join(rng.choices(PIECES, k=rng.randint(0, 12)))
        text = f"// head\n{json.dumps({noise: [noise]})} /* tail */"
        assert parse_jsonc(text, trailing_commas=True, variables=True) == ({noise: [noise]}, None)
        table, line = parse_jsonc(noise, trailing_commas=True, variables=True)
        assert line is None or (table == {} and 1 <= line <= noise.count("\n") + 1)


@pytest.mark.parametrize("piece", ['"', '"\\', '\\"', "/* ", ", ", "[", "[ ", "{env:", "9"])
def test_hostile_input_ends(piece):
    """Anything worse than linear would not end within the suite's timeout."""
    assert parse_jsonc(piece * 400_000, trailing_commas=True, variables=True).error_line == 1
