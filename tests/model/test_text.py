"""Seeded fuzzing of the text model against plain strings and a real Markdown parser."""

import re
from random import Random

import pyromark

from ctxline.model.losses import merge, subtract
from ctxline.model.outline import sections_of
from ctxline.model.passage import KEPT, Passage
from ctxline.model.source import Source, Span
from ctxline.model.units import utf16_head, utf16_length, utf16_tail

PIECES = ["a", "bc", " ", "\n", "\r\n", "\r", "é", "🚲", "\u2028", "\x0c", "#", "```", "---", "="]


def texts(count, seed):
    random = Random(seed)
    for _ in range(count):
        yield random, "".join(random.choices(PIECES, k=random.randrange(30)))


def test_edits_match_string_slicing_and_lose_track_of_nothing():
    for random, text in texts(2000, 1):
        source = Source("a.md", text)
        passage, expected = Passage.of(source), text
        for _ in range(4):
            start, end = sorted(random.randint(0, len(expected)) for _ in range(2))
            passage, expected = passage.remove([(start, end)]), expected[:start] + expected[end:]
            if random.random() < 0.2:
                passage = passage.rewrite(lambda each: each.replace(" ", ""))
                expected = expected.replace(" ", "")
            assert passage.text == expected
        assert merge(each.span for each in passage.segments) == [source.whole]
        assert all(each.text == each.span.text for each in passage.segments if each.is_verbatim)


def test_a_cut_in_derived_text_lands_on_the_right_source_line():
    source = Source("a.md", "  one  \n\t two\n   three\n")
    passage = Passage.derived("one\ntwo\nthree\n", source.whole).remove([(8, 14)])
    assert [(each.fate is KEPT, each.span.lines) for each in passage.segments] == [
        (True, (1, 2)),
        (False, (3, 3)),
    ]


def test_positions_are_an_editors():
    for random, text in texts(2000, 2):
        offset = random.randint(0, len(text))
        if text[offset - 1 : offset + 1] != "\r\n":
            lines = re.split(r"\r\n|\r|\n", text[:offset])
            assert Source("a.md", text).position(offset) == (len(lines) - 1, len(lines[-1]))


def test_subtracting_spans_is_subtracting_sets():
    random, source = Random(3), Source("a.md", "x" * 30)

    def some():
        return merge(Span(source, *sorted(random.sample(range(31), 2))) for _ in range(3))

    def offsets(spans):
        return {offset for span in spans for offset in range(span.start, span.end)}

    for _ in range(1000):
        spans, holes = some(), some()
        assert offsets(subtract(spans, holes)) == offsets(spans) - offsets(holes)


def test_utf16_cuts_never_split_a_pair():
    for random, text in texts(1000, 4):
        units = random.randrange(20)
        fits = [n for n in range(len(text) + 1) if utf16_length(text[:n]) <= units]
        assert utf16_head(text, units) == utf16_tail(text[::-1], units) == max(fits)


def test_sections_cover_any_text():
    for _, text in texts(3000, 5):
        sections = sections_of(Source("a.md", text))
        assert "".join(each.span.text for each in sections) == text


def test_headings_are_those_that_a_markdown_parser_finds():
    blocks = ["# A", "## B ##", "#no", "Text", "C\n===", "D\n---", "---", "- item\n---", "    # E"]
    blocks += ["```\n# F\n```", "~~~~\n~~~\n# G\n~~~~", "``` a ` b", "####### H", "### C#"]
    random = Random(6)
    for _ in range(1000):
        text = "Start.\n\n" + "\n\n".join(random.choices(blocks, k=5)) + "\n"
        expected = re.findall(r"^<h(\d)>(.*)</h", pyromark.html(text), re.MULTILINE)
        source = Source("a.md", text.replace("\n", random.choice(["\n", "\r\n"])))
        assert [(str(each.level), each.title) for each in sections_of(source)[1:]] == expected
