exec bash "$ASSAY_TESTS/grading/grade.sh" logs --no-markdown --json-out "$ASSAY_VERIFIER_LOGS/report.json"
