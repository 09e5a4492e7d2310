"""The kentron command. It imports nothing large unless a file needs it."""

import os
import sys

from kentron._core import run_command


def main() -> int:
    # Should a file need pyarrow: its own allocator, and the threads of the NumPy that it imports,
    # would take much of a limit on memory.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    return run_command([os.fsencode(argument) for argument in sys.argv])


if __name__ == "__main__":
    sys.exit(main())
