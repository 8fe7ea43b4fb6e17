import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import net from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { toNanoUsd } from "@/lib/contracts/models";
import { systemClock } from "../../clock";
import { type GatewayOptions, openGateway } from "..";
import { startProvider } from "./provider";

export const KEY = "sk-test-Qm7vX2pLr9TzK4wNb8YcH3dF";

/** Made up, with a different rate for each kind of token. */
export const PRICE = {
  input: 2,
  output: 10,
  cacheRead: 0.2,
  cacheWrite: 2.5,
  cacheWriteHour: 4,
  maxInputTokens: 400_000,
  maxOutputTokens: 64_000,
};

/** A gateway on a port of its own, with a scripted provider behind it and a record of all that it told. */
export async function startRig({ script = undefined, price = PRICE, ...overrides } = {}) {
  const provider = await startProvider({ key: KEY, script });
  const dir = await mkdtemp(path.join(tmpdir(), "assay-gateway-"));
  const told = { calls: [], exchanges: [], troubles: [], notes: [], allowances: [], exhausted: 0 };
  const portal = { key: KEY, granted: 0, heldByOthers: 0, outage: null };

  const options: GatewayOptions = {
    grant: {
      models: ["openai/gpt-test", "anthropic/claude-test"].map((id) => ({ id, price })),
      keys: {},
      variables: [],
    },
    upstreams: new Map(["openai", "anthropic", "xai", "local"].map((name) => [name, provider.url])),
    keys: async () => ({ openai: portal.key, anthropic: portal.key }),
    async allowance(request) {
      await portal.outage;
      told.allowances.push(request);
      const ceilingNanoUsd = toNanoUsd(options.capUsd) - portal.heldByOthers;
      portal.granted =
        request.spentNanoUsd ?? Math.max(portal.granted, Math.min(request.wantNanoUsd, ceilingNanoUsd));
      return { grantedNanoUsd: portal.granted, ceilingNanoUsd };
    },
    capUsd: 100,
    dir,
    clock: systemClock,
    secondsLeft: () => 3600,
    onCall: async (call) => void told.calls.push(call),
    onExchange: (exchange) => told.exchanges.push(exchange),
    onTrouble: (trouble) => told.troubles.push(trouble),
    onExhausted: () => told.exhausted++,
    note: (line) => told.notes.push(line),
    ...overrides,
  };
  const gateway = await openGateway(options);
  const sockets = [];
  const door = net.createServer(gateway.door.accept).on("connection", (socket) => sockets.push(socket));
  await once(door.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${door.address().port}`;
  const token = gateway.variables.ASSAY_GATEWAY_TOKEN;

  return {
    provider,
    portal,
    told,
    options,
    gateway,
    sockets,
    url,
    token,
    /** With no body it is a GET. */
    send: (route, body = undefined, { headers = {}, signal = undefined } = {}) =>
      fetch(url + route, {
        method: body === undefined ? "GET" : "POST",
        headers: { authorization: `Bearer ${token}`, ...headers },
        body: typeof body === "object" ? JSON.stringify(body) : body,
        signal,
      }),
    async close() {
      door.close();
      await provider.close();
      await gateway.close();
      await rm(dir, { recursive: true, force: true });
    },
  };
}
