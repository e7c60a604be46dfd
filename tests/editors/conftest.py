"""Real editors, each on a workspace of its own. `make editor-test` installs them."""

import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.editors.machine import (
    PATIENCE,
    TOOLS,
    built_vsix,
    isolated_environment,
    require,
)
from tests.editors.vscode import CodeServer, Window


@pytest.fixture
def environment(tmp_path):
    """An empty home, and this checkout's `ctxline` on the path."""
    return isolated_environment(tmp_path / "home")


@pytest.fixture(scope="session")
def browser():
    chromium = require(shutil.which("chromium"), "Chromium")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        # As narrow as the interface fonts of macOS and Windows, so that pictures are typical.
        flags = ["--system-font-family=Inter"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture(scope="session")
def extensions(tmp_path_factory):
    """A folder in which VS Code has installed the VSIX."""
    folder = tmp_path_factory.mktemp("installed")
    CodeServer(folder, folder / "extensions").install(built_vsix())
    return folder / "extensions"


@pytest.fixture
def open_vscode(browser, extensions, tmp_path, request):
    """Opens a folder in a fresh VS Code. A picture of how it ended is left in .tools/."""
    with ExitStack() as stack:

        def open_folder(folder, *, settings=None, trusted=True, scale=1):
            server = CodeServer(tmp_path / "vscode", extensions)
            address = stack.enter_context(server.serving(settings or {}, trusted=trusted))
            context = browser.new_context(
                viewport={"width": 1280, "height": 860},
                device_scale_factor=scale,
                permissions=["clipboard-read", "clipboard-write"],
            )
            stack.callback(context.close)
            context.set_default_timeout(PATIENCE * 1000)
            window = Window(context.new_page(), server)
            stack.callback(window.photograph, TOOLS / "pictures" / f"{request.node.name}.png")
            window.load(address, folder)
            return window

        yield open_folder
