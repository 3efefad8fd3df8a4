"""Cleans up after a judge that ends abruptly: nothing inside Deno can be trusted to end itself.

It is run as a script, with the id of a Deno process and its folder. Its input closes when the judge
ends, in whatever way.
"""

import os
import shutil
import signal
import sys
from contextlib import suppress

if __name__ == "__main__":
    sys.stdin.read()
    with suppress(OSError):
        os.kill(int(sys.argv[1]), getattr(signal, "SIGKILL", signal.SIGTERM))
    shutil.rmtree(sys.argv[2], ignore_errors=True)
