set -eu
: "${ASSAY_MODEL:?Name a model in agent.toml.}"

# Only the sessions are worth a checkpoint. Codex makes no helper programs in a home under /tmp.
export CODEX_HOME=/var/tmp/codex
sessions=$ASSAY_LOGS/codex-sessions
mkdir -p "$CODEX_HOME" "$sessions"
ln -s "$sessions" "$CODEX_HOME/sessions"
{ cat config.toml; echo "base_url = \"$OPENAI_BASE_URL\""; } >"$CODEX_HOME/config.toml"
sh prompt.sh >"$CODEX_HOME/prompt.md"

if [ -n "$(find "$sessions" -name '*.jsonl' -size +0)" ]; then set -- resume --last; fi

# Codex's own sandbox cannot start inside the run's, which does its job.
exec node node_modules/@openai/codex/bin/codex.js exec --strict-config --color never \
  --model "${ASSAY_MODEL#*/}" --cd "$ASSAY_WORKSPACE" --skip-git-repo-check \
  --dangerously-bypass-approvals-and-sandbox "$@" - <"$CODEX_HOME/prompt.md"
