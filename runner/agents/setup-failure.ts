import type { RunnerSettings } from "@/lib/env/runner";
import { hostAndPort, destinationOf } from "../network/rules";
import { lastLines } from "../sandboxes/program";
import { describeEnd } from "../sandboxes/run-job";
import type { ErrandEnd } from "./errand";
import { AgentFault } from "./fault";
import { isOutageStatus, type Traffic } from "./traffic";

const PROBE_TIMEOUT_MS = 15_000;

/** EX_UNAVAILABLE and EX_TEMPFAIL, of sysexits.h: the set-up's own way to say that it is not at fault. */
const NOT_ITS_FAULT = [69, 75];

const LACKS_TOOL =
  /\b(npm|npx|pip3?|python3?): (command )?not found|ensurepip is not|No module named '?pip\b/;

/** What npm, pip and curl say of an index in trouble. Inside TLS the proxy cannot see it. */
const OUTAGE =
  /\b(E5\d\d|E429|ETIMEDOUT|ECONNRESET|ReadTimeoutError|IncompleteRead)\b|(HTTP error|returned error:|too many) (5\d\d|429)\b/;

/** No name resolves in a sandbox. Where the proxy cannot resolve one, it says so itself. */
const WENT_ROUND_PROXY = /getaddrinfo (EAI_AGAIN|ENOTFOUND)|Temporary failure in name resolution/;
const USE_PROXY = "A program that does not use HTTPS_PROXY finds no network.";

interface Circumstances {
  traffic: Traffic;
  mirrors: RunnerSettings["mirrors"];
  ownImage: boolean;
  signal: AbortSignal;
}

/**
 * In doubt the fault is ours. A set-up can feign an outage, and gains nothing: it has seen no task, and the run
 * is tried again with the same seed.
 */
export async function setupFailure(end: ErrandEnd, circumstances: Circumstances): Promise<Error> {
  const { traffic, ownImage } = circumstances;
  const { breach, exitCode, said } = end;
  const what = `The agent's set-up ${describeEnd(end)}`;
  // npm gives the cause first, and ends with advice and the path of a log that is gone.
  const cause = lastLines(
    said
      .match(/^npm (error|ERR!) .*/gm)
      ?.slice(0, 2)
      .join("\n") ?? said,
  );
  const words = cause === "" ? [] : [`It said: ${cause}`];
  const ours = (why: string) => new Error([`${what}, ${why}.`, ...words].join(" "));

  if (!breach || breach.limit === "time") {
    const seen = traffic.outage !== null || (traffic.reached.size > 0 && OUTAGE.test(said));
    if (seen || (await anIndexIsDown(circumstances))) return ours("while a package index was down");
    if (!ownImage && LACKS_TOOL.test(said))
      return ours("as this runner's sandbox lacks a tool that it needs");
    if (NOT_ITS_FAULT.includes(exitCode ?? 0))
      return ours("which says that something it needs is unavailable");
  }
  const hints = [...[...traffic.refusals].slice(0, 3), ...(WENT_ROUND_PROXY.test(said) ? [USE_PROXY] : [])];
  return new AgentFault([`${what}.`, ...hints, ...words].join(" "));
}

/** pip reports an index that fails as one that has no such package, so those that were used are asked. */
async function anIndexIsDown({ traffic, mirrors, signal }: Circumstances): Promise<boolean> {
  const pageOf = (index: string, page: string) => {
    const { origin, pathname } = new URL(index);
    return new URL(`${origin}${pathname.replace(/\/*$/, "/")}${page}`);
  };
  const pages = [
    pageOf(mirrors.npm ?? "https://registry.npmjs.org", "-/ping"),
    pageOf(mirrors.pip ?? "https://pypi.org/simple", "pip/"),
  ];
  for (const page of pages.filter((page) => traffic.reached.has(hostAndPort(destinationOf(page))))) {
    const reply = await fetch(page, {
      redirect: "manual",
      signal: AbortSignal.any([signal, AbortSignal.timeout(PROBE_TIMEOUT_MS)]),
    }).catch(() => null);
    await reply?.body?.cancel();
    if (!reply || isOutageStatus(reply.status)) return true;
  }
  return false;
}
