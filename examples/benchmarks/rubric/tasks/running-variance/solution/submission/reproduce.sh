#!/bin/sh
set -eu
node experiment.mjs
