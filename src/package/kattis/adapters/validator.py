"""Runs the validator beside it, and turns its exit status 0 into 42, as Kattis wants."""

import runpy
import sys
from pathlib import Path

try:
    runpy.run_path(str(Path(__file__).with_name("original.py")), run_name="__main__")
except SystemExit as end:
    if end.code not in (None, 0):
        raise
sys.exit(42)
