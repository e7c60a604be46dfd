"""Record what Gemini CLI sends to its model.

The folder counts as trusted unless the case has its own trustedFolders.json. Such a case runs
on a pseudo-terminal, because only the interactive mode starts in an untrusted folder.
"""

from __future__ import annotations

import json
import os
import select
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import mock_model

# The lowest settings layer, outside the case's tree.
DEFAULTS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
}


def main() -> int:
    touch = sys.argv[1] if len(sys.argv) > 1 else None
    wanted = 1 if touch else 0
    turns: list[Any] = []
    is_interactive = (Path.home() / ".gemini/trustedFolders.json").exists()

    def answer(path: str, body: Any) -> mock_model.Reply:
        if ":streamGenerateContent" not in path:
            return mock_model.refuse(path, body)
        turns.append(body)
        part: dict[str, Any] = {"text": "done"}
        if len(turns) == wanted:
            # The interactive mode reloads its files just after the start, and until that ends
            # a read sends them all again. No real model answers so soon.
            time.sleep(5 if is_interactive else 0)
            part = {"functionCall": {"name": "read_file", "args": {"file_path": touch}}}
        reply = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        return 200, "text/event-stream", f"data: {json.dumps({'candidates': [reply]})}\n\n"

    url, _ = mock_model.serve(answer)
    Path("/tmp/defaults.json").write_text(json.dumps(DEFAULTS))
    env = {
        "GEMINI_API_KEY": "dummy",
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_CLI_AUTH_OVERRIDE": "gemini-api-key",
        "GEMINI_CLI_SYSTEM_DEFAULTS_PATH": "/tmp/defaults.json",
        "GEMINI_CLI_NO_RELAUNCH": "true",
        **os.environ,
    }
    command = ["gemini", "--model", "pro"]
    if is_interactive:
        screen, tty = os.openpty()
        command += ["--prompt-interactive", "hello"]
        agent = subprocess.Popen(command, env=env, stdin=tty, stdout=tty, stderr=tty)
        deadline = time.monotonic() + 90
        while len(turns) <= wanted and agent.poll() is None and time.monotonic() < deadline:
            if select.select([screen], [], [], 0.2)[0]:
                sys.stderr.buffer.write(os.read(screen, 65536))
        agent.kill()
    else:
        env.setdefault("GEMINI_CLI_TRUST_WORKSPACE", "true")
        subprocess.run([*command, "--prompt", "hello"], env=env, stdout=sys.stderr, timeout=200)
    if len(turns) <= wanted:
        print("no model request", file=sys.stderr)
        return mock_model.NO_REQUEST
    request = turns[wanted]
    in_reading_order = [request.pop("systemInstruction", None), request]
    return mock_model.report(in_reading_order)


if __name__ == "__main__":
    sys.exit(main())
