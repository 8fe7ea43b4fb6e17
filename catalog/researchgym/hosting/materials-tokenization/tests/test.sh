set -eu
preds="$TMPDIR/preds"
mkdir "$preds"

# Each time that the agent runs the grader, it trains and leaves results in a folder named by the time.
# For each sub-task, and each fold, the latest are taken.
for run in grading/runs/*/preds; do
  [ -d "$run" ] || continue
  (cd "$run" && find . -type f \( -name 'res_*.pkl' -o -name '*_summary.json' \) -print0 | sort -z) |
    while IFS= read -r -d '' file; do
      folder="$preds/${file%/*}"
      mkdir -p "$folder"
      rm -f "$folder"/res_*.pkl
      cp "$run/$file" "$folder/"
    done
done

exec bash "$ASSAY_TESTS/grading/grade.sh" --aggregate-only --no-markdown \
  --run-dir "$TMPDIR/run" --preds-dir "$preds" --json-out "$ASSAY_VERIFIER_LOGS/report.json"
