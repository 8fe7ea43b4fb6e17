"""Gives Cheetah-Run from pixels a key of its own in a report.

The grader files it under the same key as Cheetah-Run from states: it is lost if both were run, and passes for the
other if it is alone. The grader's own code reads the logs.
"""

import json
import sys
from pathlib import Path

import grade

KEYS = {"dmc_state::cheetah_run": "Cheetah-Run", "dmc_pixel::cheetah_run": "Cheetah-Run (pixels)"}

logs, report_file = map(Path, sys.argv[1:])
report = json.loads(report_file.read_text())
found = grade.summarize_records(grade.collect_metric_records(logs)[0])
for environment, key in KEYS.items():
    returns = found[environment].returns if environment in found else None
    report["environments"][key] = returns and {"average_return": {"mean": returns.mean}}
report_file.write_text(json.dumps(report))
