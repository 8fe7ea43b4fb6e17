set -eu
command -v npm >/dev/null || { echo "Codex is installed with npm, and this runner's sandbox has none." >&2; exit 69; }

npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier
# npm passes over a platform's program that it could not download.
node node_modules/@openai/codex/bin/codex.js --version
