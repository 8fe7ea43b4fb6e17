#!/bin/sh
set -eu
mkdir -p "${ASSAY_WORKSPACE:-/app}/submission"
cp "$(dirname "$0")"/submission/* "${ASSAY_WORKSPACE:-/app}/submission"
