const HOST_VARIABLES =
  /^(PATH|HOME|USER|LANG|TMPDIR|XDG_\w+|DOCKER_\w+|CONTAINERS?_\w+|DBUS_SESSION_BUS_ADDRESS)$/;

/** What a program such as podman needs to find itself and its settings. It holds none of Assay's secrets. */
export function hostVariables(): Record<string, string> {
  return pick(HOST_VARIABLES);
}

const RUNNER_VARIABLES =
  /^ASSAY_(SANDBOX(_\w+)?|RUNNER_(SLOTS|CACHE_MB|POLL)|IMAGE_(SUBSTITUTES|CACHE_MB)|BUILD_NETWORK|LOG_LEVEL|UPSTREAMS|GPUS|PRIVATE_HOSTS|SETUP_ALLOW|NPM_REGISTRY|PIP_INDEX|REFERENCE_\w+|CHECKPOINT_SEC|PAUSE_SEC)$/;

/** What the local runner inherits from the portal that starts it. */
export function localRunnerVariables(): Record<string, string> {
  return { ...hostVariables(), ...pick(RUNNER_VARIABLES) };
}

function pick(names: RegExp): Record<string, string> {
  return Object.fromEntries(
    Object.entries(process.env).filter(
      (pair): pair is [string, string] => names.test(pair[0]) && pair[1] !== undefined,
    ),
  );
}
