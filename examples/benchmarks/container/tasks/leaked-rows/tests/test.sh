#!/bin/sh
exec node "$ASSAY_TESTS/check.mjs"
