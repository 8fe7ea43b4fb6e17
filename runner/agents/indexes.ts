import { openProxy, type Proxy } from "../network/proxy";
import type { Preparation } from "./preparation";
import type { Traffic } from "./traffic";

/** A way to the package indexes, and the variables that have installers take it. */
export function openIndexes(
  { settings, logs }: Pick<Preparation, "settings" | "logs">,
  traffic: Traffic,
): Proxy {
  const proxy = openProxy({
    policy: { network: "allow-list", allow: settings.setupAllow },
    settings,
    note: (line) => logs.note(line, "network"),
    onOutcome: traffic.record,
  });
  // A mirror on the runner's loopback is not on the sandbox's.
  const nearby = Object.values(settings.mirrors).some((url) =>
    /\/\/(localhost|127\.|\[::1])/.test(url ?? ""),
  );
  const variables = {
    ...proxy.variables,
    ...(nearby && { no_proxy: "", NO_PROXY: "" }),
    npm_config_update_notifier: "false",
    npm_config_audit: "false",
    npm_config_fund: "false",
    PIP_DISABLE_PIP_VERSION_CHECK: "1",
    PIP_NO_CACHE_DIR: "1",
  };
  return { ...proxy, variables };
}
