/** A process of the gateway's benchmark: a provider that answers at once, or a gateway in front of one. */
import { mkdtempSync, rmSync } from "node:fs";
import http from "node:http";
import net, { type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { systemClock } from "@/runner/clock";
import { openGateway } from "@/runner/gateway";

export interface Started {
  port: number;
  token: string;
}

const PIECES = 100;
const CAP_USD = 100_000;
const text = "word ".repeat(PIECES);
const usage = { input_tokens: 100, output_tokens: PIECES, prompt_tokens: 100, completion_tokens: PIECES };
const item = { type: "message", role: "assistant", content: [{ type: "output_text", text }] };
const response = { status: "completed", output: [item], usage };
const pieces = (event: object) => Array<object>(PIECES).fill(event);

const REPLIES: Record<string, { whole: object; events: (object | string)[] }> = {
  "/v1/chat/completions": {
    whole: { choices: [{ message: { content: text }, finish_reason: "stop" }], usage },
    events: [
      ...pieces({ choices: [{ index: 0, delta: { content: "word " } }] }),
      { choices: [], usage },
      "[DONE]",
    ],
  },
  "/v1/responses": {
    whole: response,
    events: [
      { type: "response.created" },
      ...pieces({ type: "response.output_text.delta", delta: "word " }),
      { type: "response.completed", response },
    ],
  },
  "/v1/messages": {
    whole: { content: [{ type: "text", text }], stop_reason: "end_turn", usage },
    events: [
      { type: "message_start", message: { usage } },
      { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
      ...pieces({ type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "word " } }),
      { type: "message_delta", delta: { stop_reason: "end_turn" }, usage },
      { type: "message_stop" },
    ],
  },
};

/** It does not parse the request, so none of the gateway's time hides behind its own. */
const provider = () =>
  http.createServer((request, reply) => {
    const { whole, events } = REPLIES[request.url!]!;
    request.resume().on("end", () => {
      const type = request.headers.accept!;
      reply.writeHead(200, { "content-type": type });
      if (type === "application/json") return void reply.end(JSON.stringify(whole));
      for (const data of events)
        reply.write(`data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`);
      reply.end();
    });
  });

async function gateway(url: string) {
  const dir = mkdtempSync(path.join(tmpdir(), "assay-bench-"));
  process.on("exit", () => rmSync(dir, { recursive: true, force: true }));
  const price = { input: 2, output: 10, maxInputTokens: 400_000, maxOutputTokens: 64_000 };
  const fail = (why: unknown) => {
    console.error("The gateway did not simply pass a call on:", why);
    process.exit(1);
  };
  return openGateway({
    grant: { models: [{ id: "openai/bench", price }], keys: {}, variables: [] },
    upstreams: new Map([["openai", url]]),
    keys: () => Promise.resolve({ openai: "sk-bench-0123456789abcdef" }),
    allowance: ({ wantNanoUsd }) =>
      Promise.resolve({ grantedNanoUsd: wantNanoUsd, ceilingNanoUsd: CAP_USD * 1e9 }),
    capUsd: CAP_USD,
    dir,
    clock: systemClock,
    secondsLeft: () => 0,
    onCall: () => Promise.resolve(),
    onExchange: (exchange) => exchange.reply.text === text || fail(exchange.reply),
    onTrouble: fail,
    onExhausted: () => fail("no money"),
    note: fail,
  });
}

const upstream = process.argv[2];
const opened = upstream ? await gateway(upstream) : null;
const server = opened ? net.createServer((socket) => opened.door.accept(socket)) : provider();
server.listen(0, "127.0.0.1", () => {
  const { port } = server.address() as AddressInfo;
  process.send!({ port, token: opened?.variables.ASSAY_GATEWAY_TOKEN ?? "" } satisfies Started);
});
process.on("disconnect", () => process.exit());
