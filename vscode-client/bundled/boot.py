"""Starts the server that the extension carries: `python -I -S boot.py serve CACHE_FOLDER`.

With `probe`, prints this interpreter's path if the bundled libraries can run on it.
"""

import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES

LIBRARIES = os.path.join(os.path.dirname(os.path.abspath(__file__)), "libs")


def probe() -> None:
    # A native module's name holds the version, the build and the processor that it is made for.
    native = os.path.join(LIBRARIES, "pydantic_core", "_pydantic_core")
    if not any(os.path.exists(native + suffix) for suffix in EXTENSION_SUFFIXES):
        sys.exit("The bundled libraries do not fit Python " + sys.version.split()[0])
    sys.stdout.buffer.write(os.fsencode(sys.executable))


def serve(cache_folder: str) -> None:
    # Without cached bytecode, every start would compile the libraries again.
    if not os.access(LIBRARIES, os.W_OK):
        sys.pycache_prefix = cache_folder
    sys.path.insert(0, LIBRARIES)
    sys.argv = ["ctxline", "serve"]

    from ctxline.cli.main import run

    run()


if sys.argv[1] == "probe":
    probe()
else:
    serve(sys.argv[2])
