"""Runs `ctxline check` on a small repository, for tests of one profile's findings."""

import json

from tests.conformance import product


def report(agent, files, env=None):
    """`files` lie in the repository, but for those under `home/`."""
    tree = {name if name.startswith("home/") else f"repo/{name}": v for name, v in files.items()}
    case = {"cwd": "repo", "env": env or {}, "files": {"repo/.git": {"git": True}} | tree}
    done = product.run(case, ["check", "--format", "json", "--agent", agent])
    assert done.stderr == b""
    return json.loads(done.stdout)["findings"]


def warnings(agent, files, env=None):
    """The code, path and first line of each warning and error."""
    return sorted(
        (found["code"], found["path"], found["start_line"])
        for found in report(agent, files, env)
        if found["severity"] != "information"
    )
