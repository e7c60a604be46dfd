"""However a context is cut, its runs hold the exact message and all that is lost."""

from hypothesis import given, settings
from hypothesis import strategies as st

from ctxline.agents.layers import measured
from ctxline.ide.preview.message import Run, abridged, runs_of
from ctxline.model.causes import OverLimit
from ctxline.model.context import Context
from ctxline.model.limits import Limit, Meter
from ctxline.model.passage import CUT, DEFERRED, DROPPED, KEPT, Passage
from ctxline.model.source import Source
from ctxline.model.units import CODE_POINTS

CAUSE = OverLimit(Meter(Limit(0, CODE_POINTS), 0, ()))
texts = st.text("ab\n", max_size=12)


@settings(derandomize=True)
@given(
    st.lists(st.tuples(texts, st.sampled_from([KEPT, CUT, DROPPED, DEFERRED]), st.integers(0, 12)))
)
def test_runs_hold_the_message_and_the_losses(files):
    layers = []
    for index, (text, fate, place) in enumerate(files):
        body = Passage.of(Source(f"/{index}", text))
        if fate is CUT:
            body = body.cut(place // 2, place, CAUSE)
        elif fate is not KEPT:
            body = body.lose(fate, CAUSE)
        layers.append(measured("", None, body, CODE_POINTS))
    context = Context(CODE_POINTS, layers, separator="|")
    runs = runs_of(context)
    assert "".join(run.text for run in runs if run.fate is KEPT) == context.message
    written = [text for text, fate, _ in files if text and fate is not DEFERRED]
    assert "".join(run.text for run in runs) == "|".join(written)


@settings(derandomize=True)
@given(st.lists(texts), st.sampled_from([1, 150]), st.integers(0, 60))
def test_abridging_fits_and_accounts_for_every_character(pieces, copies, most):
    runs = [Run(text, KEPT) for text in pieces * copies]
    short = abridged(runs, most)
    assert sum(len(run.text) for run in short) <= most
    whole, offset = "".join(pieces * copies), 0
    for run in short:
        assert whole.startswith(run.text, offset)
        offset += len(run.text) + run.omitted
    assert offset == len(whole)
    assert short == runs or len(whole) > most or len(runs) > 200
