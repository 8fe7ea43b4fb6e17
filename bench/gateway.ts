import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http, { type IncomingMessage } from "node:http";
import { quantile } from "d3-array";
import { ownPath } from "@/lib/server/root";
import type { Started } from "./gateway-servers";
import { MACHINE, printTable } from "./table";

const TARGET_MS = 5;
const CALLS = 200;
const WARM_UP = 30;
/** At about four bytes a token: a question, a first turn with its tools, and a long session. */
const PROMPT_KB = [1, 100, 400];
const MESSAGE_LETTERS = 1000;

async function start(...args: string[]) {
  const child = fork(ownPath("bench", "gateway-servers.ts"), args);
  const [started] = (await once(child, "message")) as [Started];
  return { ...started, stop: () => child.connected && child.disconnect() };
}

/** Source code, as agents' prompts are full of quotes and line ends that JSON must escape. */
const source = readFileSync(ownPath("bench", "gateway-servers.ts"), "utf8").repeat(2);

function requestOf(path: string, kilobytes: number, stream: boolean): Buffer {
  const messages = Array.from({ length: kilobytes }, (_, n) => ({
    role: n % 2 ? "assistant" : "user",
    content: `${n} → ${source.slice(n * 7, n * 7 + MESSAGE_LETTERS)}`,
  }));
  const fields = path === "responses" ? { input: messages } : { messages, max_tokens: 32_000 };
  return Buffer.from(JSON.stringify({ model: "bench", stream, ...fields }));
}

const agent = new http.Agent({ keepAlive: true });

/** From the request's first byte to the reply's last. */
async function time({ port, token }: Started, path: string, body: Buffer, stream: boolean): Promise<number> {
  const headers = {
    authorization: `Bearer ${token}`,
    accept: stream ? "text/event-stream" : "application/json",
  };
  const began = performance.now();
  const request = http.request({
    host: "127.0.0.1",
    port,
    path: `/v1/${path}`,
    method: "POST",
    headers,
    agent,
  });
  const [reply] = (await once(request.end(body), "response")) as [IncomingMessage];
  await once(reply.resume(), "end");
  if (reply.statusCode !== 200) throw new Error(`${path} was answered with ${reply.statusCode}.`);
  return performance.now() - began;
}

const provider = await start();
const gateway = await start(`http://127.0.0.1:${provider.port}/v1`);
try {
  const rows: string[][] = [];
  for (const path of ["chat/completions", "responses", "messages"]) {
    for (const kilobytes of PROMPT_KB) {
      for (const stream of [false, true]) {
        const body = requestOf(path, kilobytes, stream);
        const pairs: [number, number][] = [];
        for (let n = 0; n < WARM_UP + CALLS; n++) {
          pairs.push([await time(provider, path, body, stream), await time(gateway, path, body, stream)]);
        }
        const at = (share: number, side: 0 | 1) =>
          quantile(pairs.slice(WARM_UP), share, (pair) => pair[side])!;
        const added = at(0.5, 1) - at(0.5, 0);
        const figures = [at(0.5, 0), at(0.5, 1), added, at(0.95, 1) - at(0.95, 0)].map((ms) => ms.toFixed(2));
        rows.push([
          path,
          `${kilobytes} KB`,
          stream ? "yes" : "no",
          ...figures,
          added < TARGET_MS ? "yes" : "NO",
        ]);
        if (added >= TARGET_MS) process.exitCode = 1;
      }
    }
  }
  printTable(
    `Milliseconds for a whole call, at the median of ${CALLS} taken in turn (${MACHINE})`,
    ["API", "Prompt", "Streamed", "Direct", "Gateway", "Added", "Added at p95", `Under ${TARGET_MS}`],
    rows,
  );
} finally {
  agent.destroy();
  gateway.stop();
  provider.stop();
}
