#!/bin/sh
set -eu
here=$(cd "$(dirname "$0")" && pwd)
cd "$ASSAY_WORKSPACE"

# A script has no opinion of its own work. With no verdict, the work goes on.
[ "$ASSAY_STEP" = work ] || exit 0

case "$ASSAY_STAGE" in
  ideation) cp "$here/proposal.md" . ;;
  experiments) mkdir -p exp && cp "$here/simulate.mjs" exp/ && node exp/simulate.mjs >exp/run.log ;;
  paper) node "$here/write.mjs" >paper.md ;;
esac
