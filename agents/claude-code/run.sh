set -eu
: "${ASSAY_MODEL:?Name a model in agent.toml.}"
agent=$PWD
model=${ASSAY_MODEL#*/}

# The gateway allows one model, so sub-agents and side jobs use it too.
export ANTHROPIC_DEFAULT_HAIKU_MODEL="$model" ANTHROPIC_DEFAULT_SONNET_MODEL="$model" \
  ANTHROPIC_DEFAULT_OPUS_MODEL="$model" ANTHROPIC_DEFAULT_FABLE_MODEL="$model" CLAUDE_CODE_SUBAGENT_MODEL="$model" \
  CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP=1
export CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 DISABLE_TELEMETRY=1 DISABLE_ERROR_REPORTING=1 DISABLE_AUTOUPDATER=1
# The gateway holds a call for as long as its provider is in trouble, and an experiment may take hours.
day_ms=86400000
export API_TIMEOUT_MS=$day_ms BASH_MAX_TIMEOUT_MS=$day_ms CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS=$day_ms
export CLAUDE_CONFIG_DIR="$ASSAY_LOGS/claude"

if grep -qs '"type":"user"' "$CLAUDE_CONFIG_DIR"/projects/*/*.jsonl; then set -- --continue --allow-account-switch; fi

# The provider would run WebSearch, outside the track's network rules.
sh prompt.sh | (
  cd "$ASSAY_WORKSPACE"
  exec node "$agent/node_modules/@anthropic-ai/claude-code/cli-wrapper.cjs" --print --model "$model" \
    --output-format stream-json --verbose --dangerously-skip-permissions --disallowed-tools WebSearch "$@"
) | node show.mjs
