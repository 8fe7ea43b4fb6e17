import type { IncomingMessage } from "node:http";
import ipaddr from "ipaddr.js";
import type { Logger } from "pino";

type Ip = ipaddr.IPv4 | ipaddr.IPv6;

export interface Client {
  address: string;
  /** What limits count it under: the address, or an IPv6 one's /64. Null for this machine, which has none. */
  subject: string | null;
}

/** Some proxies add the client's port. */
function parse(text: string): Ip | null {
  const bare = text.trim().replace(/^\[(.*)\](:\d+)?$|^([\d.]+):\d+$/, "$1$3");
  return ipaddr.IPv4.isValidFourPartDecimal(bare) || ipaddr.IPv6.isValid(bare) ? ipaddr.process(bare) : null;
}

function subjectOf(ip: Ip): string | null {
  if (ip.range() === "loopback") return null;
  if (ip instanceof ipaddr.IPv4) return ip.toString();
  return `${new ipaddr.IPv6([...ip.parts.slice(0, 4), 0, 0, 0, 0]).toString()}/64`;
}

/** A request's client is the nearest sender that is no proxy of ours. What it says of others is not believed. */
export function clientFinder(trustedProxies: string[], log: Logger): (request: IncomingMessage) => Client {
  const ranges = trustedProxies.map((given) =>
    ipaddr.parseCIDR(given.includes("/") ? given : `${given}/${given.includes(":") ? 128 : 32}`),
  );
  const isTrusted = (ip: Ip) =>
    ip.range() === "loopback" || ranges.some((range) => range[0].kind() === ip.kind() && ip.match(range));
  let warned = false;

  return ({ socket, headers }) => {
    let ip = parse(socket.remoteAddress ?? "");
    if (!ip) return { address: "unknown", subject: "unknown" };
    const hops = headers["x-forwarded-for"]?.toString().split(",") ?? [];
    if (hops.length > 0 && !isTrusted(ip) && !warned) {
      warned = true;
      log.warn(
        { from: ip.toString() },
        "A proxy that is not in ASSAY_TRUSTED_PROXIES forwarded a request. If it is yours, add it, or all its clients share one rate limit",
      );
    }
    while (isTrusted(ip)) {
      const before = parse(hops.pop() ?? "");
      if (!before) break;
      ip = before;
    }
    return { address: ip.toString(), subject: subjectOf(ip) };
  };
}
