import type { Variables } from "./read";

const HOST_VARIABLES =
  /^(PATH|HOME|USER|LANG|TMPDIR|XDG_\w+|DOCKER_\w+|CONTAINERS?_\w+|DBUS_SESSION_BUS_ADDRESS)$/;

/** What a program such as podman needs to find itself and its settings. It holds none of Assay's secrets. */
export function hostVariables(): Record<string, string> {
  return pick(HOST_VARIABLES);
}

const RUNNER_VARIABLES =
  /^ASSAY_(SANDBOX(_\w+)?|RUNNER_(SLOTS|CACHE_MB|POLL)|IMAGE_(SUBSTITUTES|CACHE_MB)|INSTALL_CACHE_MB|DATASETS|BUILD_NETWORK|LOG_LEVEL|UPSTREAMS|GPUS|PRIVATE_HOSTS|SETUP_ALLOW|NPM_REGISTRY|PIP_INDEX|REFERENCE_\w+|CHECKPOINT_SEC|PAUSE_SEC)$/;

/** What the local runner inherits from the portal that starts it. */
export function localRunnerVariables(variables: Variables = process.env): Record<string, string> {
  return { ...pick(HOST_VARIABLES, variables), ...pick(RUNNER_VARIABLES, variables) };
}

/** For Slurm's commands, and so for its jobs. Slurm stores these, so none may be a secret, or fit only this host. */
export function slurmVariables(): Record<string, string> {
  return pick(/^(PATH|HOME|USER|LOGNAME|LANG|LD_LIBRARY_PATH|NODE_EXTRA_CA_CERTS|SLURM_CONF(_SERVER)?)$/);
}

/** Slurm numbers the devices as nvidia-smi does inside the job, whether or not it hides the others. */
export function slurmJob() {
  const {
    SLURM_JOB_ID: id = "?",
    SLURMD_NODENAME: node = "?",
    CUDA_VISIBLE_DEVICES: gpus = "",
  } = process.env;
  return { id, node, gpus: gpus.split(",").filter((name) => /^(\d+|GPU-[0-9a-f-]+)$/i.test(name)) };
}

function pick(names: RegExp, variables: Variables = process.env): Record<string, string> {
  return Object.fromEntries(
    Object.entries(variables).filter(
      (pair): pair is [string, string] => names.test(pair[0]) && pair[1] !== undefined,
    ),
  );
}
