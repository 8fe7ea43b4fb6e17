set -eu
report="$ASSAY_VERIFIER_LOGS/report.json"

# This grader always fills in the description's tables, and writes no report where there are no logs.
cp "$ASSAY_TESTS/task_description.md" "$TMPDIR/tables.md"
bash "$ASSAY_TESTS/grading/grade.sh" logs "$TMPDIR/tables.md" --json-out "$report"
[ -e "$report" ] || echo '{}' >"$report"
