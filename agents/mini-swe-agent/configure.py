"""Prints what this run changes in mini-SWE-agent's own mini.yaml. The task comes on stdin."""

import os
import sys

import yaml

provider, _, name = os.environ["ASSAY_MODEL"].partition("/")
api = "anthropic" if provider == "anthropic" else "openai"

config = {
    "run": {"task": sys.stdin.read()},
    # The gateway holds the cap, and knows prices that LiteLLM may not.
    "agent": {"cost_limit": 0},
    "model": {
        "model_name": f"{api}/{name}",
        "cost_tracking": "ignore_errors",
        "model_kwargs": {
            "api_base": os.environ[f"{api.upper()}_BASE_URL"],
            # The gateway holds a call for as long as its provider is in trouble.
            "timeout": 86400,
        },
    },
    # Its own 30 seconds would end most experiments.
    "environment": {"cwd": os.environ["ASSAY_WORKSPACE"], "timeout": 3600},
}
yaml.safe_dump(config, sys.stdout)
