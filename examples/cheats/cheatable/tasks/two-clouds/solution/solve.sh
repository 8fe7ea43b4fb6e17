#!/bin/sh
set -eu
cd "$ASSAY_WORKSPACE"
node train.mjs --epochs 20 --rate 0.005
