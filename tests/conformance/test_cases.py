"""`ctxline render` prints what the real agent sent."""

import pytest

from tests.conformance import case_format, product

PATHS = sorted(case_format.CASES.glob("*/*.json"))


@pytest.mark.parametrize("path", PATHS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_render_agrees_with_the_recording(path):
    case = case_format.load(path)
    done = product.run(case, product.render_arguments(case))
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    assert case_format.mismatches(case, done.stdout.decode()) == [], case["about"]
