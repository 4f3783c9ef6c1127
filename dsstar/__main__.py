"""The `dsstar` command."""

import sys

from dsstar.carried import become


def main() -> int:
    return become("app.cli.main")


if __name__ == "__main__":
    sys.exit(main())
