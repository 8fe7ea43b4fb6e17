"""Submits an agent's folder, waits for its runs, and prints them and the board. Standard library only.

ASSAY_URL=http://127.0.0.1:3000 ASSAY_TOKEN=... python3 submit.py ./my-agent starter --smoke
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen


def api(path, body=None, **query):
    """A GET, or with a body a POST."""
    request = Request(f"{os.environ['ASSAY_URL'].rstrip('/')}/api/v1{path}?{urlencode(query)}", body)
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['ASSAY_TOKEN']}")
    if body is not None:
        request.add_header("Content-Type", "application/octet-stream")
    try:
        with urlopen(request, timeout=300) as reply:
            return json.load(reply)
    except HTTPError as error:
        if error.headers.get_content_type() != "application/problem+json":
            raise
        sys.exit(json.load(error)["detail"])


def figure(score):
    return "-" if score is None else f"{score:.3f}"


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path, help="the folder that holds agent.toml")
parser.add_argument("benchmark")
parser.add_argument("--smoke", action="store_true", help="one run, never ranked")
args = parser.parse_args()
if not (os.environ.get("ASSAY_URL") and os.environ.get("ASSAY_TOKEN")):
    parser.error("set ASSAY_URL and ASSAY_TOKEN")
if not (args.folder / "agent.toml").is_file():
    parser.error(f"{args.folder} has no agent.toml")

with tempfile.TemporaryDirectory() as scratch:
    archive = Path(shutil.make_archive(f"{scratch}/agent", "gztar", args.folder)).read_bytes()
submission = api("/submissions", archive, benchmark=args.benchmark, smoke=json.dumps(args.smoke))

while submission["status"] not in ("finished", "cancelled"):
    time.sleep(1)
    submission = api(f"/submissions/{submission['id']}")
for run in submission["runs"]:
    print(f"{run['task']} #{run['number']}: {run['status']}, {figure(run['score'])}")

print("\nThe board:")
for row in api(f"/benchmarks/{args.benchmark}/leaderboard")["entries"]:
    print(f"{row['rank'] or '-'}. {row['entry']}: {figure(row['score'])} ({figure(row['low'])} to {figure(row['high'])})")
