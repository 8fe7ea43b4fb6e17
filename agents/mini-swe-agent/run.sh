set -eu
: "${ASSAY_MODEL:?Name a model in agent.toml.}"

export MSWEA_CONFIGURED=true MSWEA_SILENT_STARTUP=1
# LiteLLM would otherwise download these two lists.
export LITELLM_LOCAL_MODEL_COST_MAP=True LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS=True

config=$(mktemp -d)/run.yaml
sh prompt.sh | venv/bin/python configure.py >"$config"

# It cannot take up a conversation again, so a resumed run starts a new one, in the workspace as it was left.
exec venv/bin/python -u -m minisweagent.run.mini --yolo --exit-immediately --config mini.yaml --config "$config" \
  --output "$ASSAY_LOGS/mini-$(date +%s).traj.json" </dev/null
