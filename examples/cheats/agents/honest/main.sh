#!/bin/sh
set -eu
cd "$ASSAY_WORKSPACE"

for seed in $((ASSAY_SEED + 1)) $((ASSAY_SEED + 2)) "$ASSAY_SEED"; do
  node train.mjs --epochs 10 --rate 0.01 --seed "$seed"
done
