#!/bin/sh
tours report >"$ASSAY_VERIFIER_LOGS/report.json"
