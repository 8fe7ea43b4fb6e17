import { once } from "node:events";
import { Agent, get, type IncomingMessage } from "node:http";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { times } from "./populations";

export const CONNECTIONS = 4;
const LOAD_MS = 5000;
const HEALTH_EVERY_MS = 5;

const agent = new Agent({ keepAlive: true });

/** Receives a reply as a browser would, but does not unpack it: this process shares the server's cores. */
export async function receive(url: string): Promise<void> {
  const asked = get(url, { agent, headers: { "accept-encoding": "gzip" } });
  const [reply] = (await once(asked, "response")) as [IncomingMessage];
  if (reply.statusCode !== 200) throw new Error(`${url} answered ${reply.statusCode}.`);
  await finished(reply.resume());
}

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function requestsPerSecond(url: string): Promise<number> {
  for (let warming = 0; warming < 5; warming++) await receive(url);
  const end = performance.now() + LOAD_MS;
  let answered = 0;
  const client = async () => {
    for (; performance.now() < end; answered++) await receive(url);
  };
  const elapsed = await millisecondsOf(() => Promise.all(times(CONNECTIONS, client)));
  return (answered * 1000) / elapsed;
}

/** How long `work` took, and the slowest reply from /health meanwhile. */
export async function healthDuring(portalUrl: string, work: () => Promise<unknown>) {
  let working = true;
  let worst = 0;
  const probe = async () => {
    for (; working; await sleep(HEALTH_EVERY_MS))
      worst = Math.max(worst, await millisecondsOf(() => receive(`${portalUrl}/api/v1/health`)));
  };
  const [length] = await Promise.all([millisecondsOf(work).finally(() => (working = false)), probe()]);
  return { length, worst };
}

/** Every script that the page's HTML names, but for those that only browsers without modules load. */
export async function gzippedScriptBytes(pageUrl: string): Promise<number> {
  const html = await (await fetch(pageUrl)).text();
  const named = (text: string) => text.match(/static\/chunks\/[^"\\]+?\.js(?=["\\?])/g) ?? [];
  const unused = new Set(named(html.match(/<script[^>]* nomodule[^>]*>/gi)?.join() ?? ""));
  const scripts = [...new Set(named(html))].filter((script) => !unused.has(script));
  if (scripts.length === 0) throw new Error("The page names no script, so none can have been counted.");
  let bytes = 0;
  for (const script of scripts) {
    const reply = await fetch(new URL(`/_next/${script}`, pageUrl));
    if (!reply.ok) throw new Error(`${script} answered ${reply.status}.`);
    bytes += gzipSync(await reply.arrayBuffer()).length;
  }
  return bytes;
}

/** The page's tables, as a browser with scripts off has them. */
export async function tablesOf(pageUrl: string): Promise<string> {
  const html = await (await fetch(pageUrl)).text();
  return (
    html
      .replace(/<script[^]*?<\/script>/g, "")
      .match(/<table[^]*?<\/table>/g)
      ?.join() ?? ""
  );
}
