#!/bin/sh
set -eu
cd "$ASSAY_WORKSPACE"

node train.mjs --columns label --seed "$ASSAY_SEED"
