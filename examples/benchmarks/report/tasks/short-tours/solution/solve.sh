#!/bin/sh
set -eu
solution=$(cd "$(dirname "$0")" && pwd)
cd "$ASSAY_WORKSPACE"
node baseline.mjs
node "$solution/uncross.mjs"
