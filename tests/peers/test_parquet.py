"""The manual's line that pipes Parquet into `judge`."""

import os
import subprocess
from pathlib import Path

import duckdb

ROOT = Path(__file__).resolve().parents[2]
GRUNDY = Path(os.environ.get("GRUNDY", ROOT / "target/debug/grundy"))


def test_the_documented_line_judges_every_row(tmp_path):
    page = (ROOT / "docs/problems.md").read_text()
    line = next(block for block in page.split("```")[1::2] if "parquet" in block).removeprefix("sh\n")
    rows = "SELECT i || ' 1' AS input, (i + 1 + (i = 7)::int)::text AS output, i FROM range(20) AS numbers(i)"
    duckdb.sql(rows).write_parquet(str(tmp_path / "tests.parquet"))
    (tmp_path / "sum.py").write_text("print(sum(map(int, input().split())))\n")
    environment = {**os.environ, "PATH": f"{GRUNDY.parent}:{os.environ['PATH']}"}
    run = subprocess.run(["bash", "-c", line], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert "20 tests: 19 AC, 1 WA" in run.stdout, run
    assert "<stdin>/8: " in run.stdout
