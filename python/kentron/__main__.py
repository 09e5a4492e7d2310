"""The kentron command. It imports nothing large unless a file needs it."""

import os
import sys

from kentron._core import run_command


def main() -> int:
    return run_command([os.fsencode(argument) for argument in sys.argv])


if __name__ == "__main__":
    sys.exit(main())
