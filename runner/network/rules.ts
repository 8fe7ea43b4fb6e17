import { networkInterfaces } from "node:os";
import ipaddr from "ipaddr.js";
import type { Limits } from "@/lib/contracts/limits";
import { BLOCKED_SITE, HOST_GROUPS, UNNAMED_HOST } from "@/lib/contracts/network";
import type { RunnerSettings } from "@/lib/env";

export interface NetworkPolicy extends Pick<Limits, "network" | "allow"> {
  /** The task's blocked addresses. */
  blocked?: readonly string[];
  /** The task's own allow list, which holds beside the track's. */
  only?: readonly string[];
}

export type NetworkSettings = Pick<RunnerSettings, "privateHosts" | "mirrors">;

export interface HostAndPort {
  /** In lower case, with no brackets and no final dot. An IP address is in its usual form. */
  host: string;
  port: number;
}

const WEB_PORTS = [80, 443];
const MAIL_PORT = 25;

/** A mirror is allowed and blocked with its index, so that a track is the same on every runner. */
const MIRRORED = [
  { key: "npm", index: { host: "registry.npmjs.org", port: 443 } },
  { key: "pip", index: { host: "pypi.org", port: 443 } },
] as const;

export function destinationOf({ hostname, port, protocol }: URL): HostAndPort {
  return {
    host: hostname.replace(/^\[|\]$|\.+$/g, ""),
    port: Number(port) || (protocol === "https:" ? 443 : 80),
  };
}

const isAddress = (host: string) => ipaddr.IPv4.isValidFourPartDecimal(host) || ipaddr.IPv6.isValid(host);

export const hostAndPort = ({ host, port }: HostAndPort) =>
  `${host.includes(":") ? `[${host}]` : host}:${port}`;

/** A pattern is a host or `*.host`, with a port if it is not to stand for all of `ports`. */
function matches(pattern: string, { host, port }: HostAndPort, ports?: readonly number[]): boolean {
  const [, name = "", only] = /^\[?(.*?)]?(?::(\d+))?$/.exec(pattern.toLowerCase()) ?? [];
  const onPort = only ? Number(only) === port : (ports?.includes(port) ?? true);
  return onPort && (name.startsWith("*.") ? host.endsWith(name.slice(1)) : host === name);
}

const ownAddresses = () =>
  Object.values(networkInterfaces()).flatMap((found) => found?.map(({ address }) => address) ?? []);

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

/** Whether an address belongs to the internet at large. One that wraps an IPv4 address for a relay does not. */
export function isPublicAddress(address: string, own: readonly string[] = ownAddresses()): boolean {
  const parsed = ipaddr.process(address);
  if (parsed.range() !== "unicast" || (parsed.kind() === "ipv6" && !parsed.match(GLOBAL_IPV6))) return false;
  return !own.some((mine) => ipaddr.process(mine).toString() === parsed.toString());
}

/** What one job may reach. Each refusal completes "It was refused because ...". */
export class Rules {
  private readonly allowed: string[];
  private readonly only: string[] | undefined;
  private readonly blocked: string[];
  private readonly listed: string[];

  constructor(
    private readonly policy: NetworkPolicy,
    { privateHosts, mirrors }: NetworkSettings,
  ) {
    const groups = new Map<string, readonly string[]>(Object.entries(HOST_GROUPS));
    this.allowed = (policy.allow ?? []).flatMap((name) => groups.get(name) ?? name);
    this.only = policy.only?.flatMap((name) => groups.get(name) ?? name);
    this.listed = [...privateHosts];
    // The proxy cannot see a path inside TLS, so a blocked page takes its whole site with it.
    this.blocked = (policy.blocked ?? []).map((address) =>
      address.toLowerCase().replace(/^(https?:\/\/)?(\*\.|www\.)?([^:/?]+).*$/, "$3"),
    );
    for (const { key, index } of MIRRORED) {
      const url = mirrors[key];
      if (!url) continue;
      const mirror = destinationOf(new URL(url));
      this.listed.push(hostAndPort(mirror));
      if (this.isAllowed(index)) this.allowed.push(hostAndPort(mirror));
      if (this.isAllowed(index, this.only)) this.only?.push(hostAndPort(mirror));
      if (this.isBlocked(index)) this.blocked.push(mirror.host);
    }
  }

  /** By the name alone, so that a name which may not be reached is not even looked up. */
  whyNot(place: HostAndPort): string | null {
    const { host, port } = place;
    const { network } = this.policy;
    if (network === "none") return "this track has no network";
    if (this.isBlocked(place)) return BLOCKED_SITE;
    if (this.only && !this.isAllowed(place, this.only)) return "it is not among the task's allowed hosts";
    if (network === "allow-list") return this.isAllowed(place) ? null : "it is not on the allow list";
    if (port === MAIL_PORT) return "no run may send mail";
    if (this.blocked.length > 0 && isAddress(host) && !this.isListed(place, host)) {
      return UNNAMED_HOST;
    }
    return null;
  }

  /** By an address that the name has led to. */
  mayConnect(place: HostAndPort, address: string): boolean {
    return isPublicAddress(address) || this.isListed(place, address);
  }

  private isAllowed(place: HostAndPort, patterns = this.allowed): boolean {
    return patterns.some((pattern) => matches(pattern, place, WEB_PORTS));
  }

  private isBlocked({ host }: HostAndPort): boolean {
    return this.blocked.some((site) => host === site || host.endsWith(`.${site}`));
  }

  private isListed(place: HostAndPort, address: string): boolean {
    const parsed = ipaddr.process(address);
    return this.listed.some((entry) => {
      if (!entry.includes("/"))
        return matches(entry, place) || matches(entry, { ...place, host: parsed.toString() });
      const range = ipaddr.parseCIDR(entry);
      return range[0].kind() === parsed.kind() && parsed.match(range);
    });
  }
}
