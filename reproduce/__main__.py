import gc
import sys

from reproduce.cli.main import main

if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]  # whatever the locale
    gc.set_threshold(100_000)  # composing configs makes many small objects, and little garbage
    sys.exit(main(sys.argv[1:]))
