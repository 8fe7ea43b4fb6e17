set -eu
report="$ASSAY_VERIFIER_LOGS/report.json"
bash "$ASSAY_TESTS/grading/grade.sh" logs --no-markdown --json-out "$report"
PYTHONPATH="$ASSAY_TESTS/grading" python3 -B "$ASSAY_TESTS/both_cheetahs.py" logs "$report"
