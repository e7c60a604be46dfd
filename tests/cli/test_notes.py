import json
import os

from tests.support.trees import ctxline, warnings, write


def notes(root, *arguments):
    done = ctxline(root, "notes", *arguments)
    return done.returncode, done.stdout


def test_set_get_list_and_delete_from_any_folder_of_the_workspace(root):
    write(root, {"api/x": ""})
    assert notes(root, "list") == (0, "")
    assert notes(root, "set", "os", "two\nlines\x1b", "api") == (0, "")
    assert notes(root, "set", "--", "lang", "--中文") == (0, "")
    assert notes(root, "get", "os") == (0, "two\nlines\x1b\n")
    assert notes(root, "list") == (0, "lang  --中文\nos    two\\nlines\\x1b\n")
    assert [notes(root, "delete", "os")[0] for _ in range(2)] == [0, 1]
    assert notes(root, "get", "os") == (1, "")
    stored = json.loads((root / ".ctxline/notes.json").read_bytes())
    assert json.loads(notes(root, "list", "--format", "json")[1]) == stored
    assert stored == {"version": 1, "notes": {"lang": "--中文"}}


def test_notes_choose_layered_whose_prompt_names_keys_and_no_values(root):
    write(root, {"AGENTS.md": "Use uv."})
    notes(root, "set", "pin", "1234")
    assert ctxline(root, "render").stdout == (
        '## Project Instructions\nUse uv.\n\n## Notes\n<notes count="1"><note key="pin" /></notes>'
    )


def test_a_damaged_file_is_reported_by_every_command_and_left_alone(root):
    damaged = '{"version": 1,\n"notes": {"a" "1"}}'
    write(root, {"SOUL.md": "Be kind.", ".ctxline/notes.json": damaged})
    done = ctxline(root, "notes", "set", "b", "2")
    assert done.returncode == 2
    assert ".ctxline/notes.json: it is not valid JSON (line 2" in done.stderr
    assert warnings(root) == [("invalid-config", ".ctxline/notes.json", 2, 2)]
    rendered = ctxline(root, "render")
    assert rendered.stdout == "## Soul\nBe kind."
    assert ".ctxline/notes.json:2: " in rendered.stderr
    assert (root / ".ctxline/notes.json").read_text() == damaged


def test_an_empty_key_and_bytes_that_are_not_text_are_refused(root):
    assert notes(root, "set", "", "x")[0] == 2
    assert notes(root, "set", "k", os.fsdecode(b"\xff"))[0] == 2
    assert not (root / ".ctxline").exists()
