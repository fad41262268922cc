"""``python -m app.cli`` is the same as ``sayso``."""

import sys

from app.cli import main

if __name__ == "__main__":
    sys.exit(main())
