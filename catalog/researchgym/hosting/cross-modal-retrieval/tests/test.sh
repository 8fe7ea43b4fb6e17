set -eu
report="$ASSAY_VERIFIER_LOGS/report.json"
bash "$ASSAY_TESTS/grading/grade.sh" output --no-markdown --json-out "$report"
PYTHONPATH="$ASSAY_TESTS/grading" python3 -B "$ASSAY_TESTS/partial_rows.py" output "$report"
