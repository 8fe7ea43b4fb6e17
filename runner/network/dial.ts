import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { errorCode } from "@/lib/contracts/errors";
import type { Place, Rules } from "./rules";

const CONNECT_TIMEOUT_MS = 30_000;

export type Resolve = (host: string) => Promise<{ address: string; family: number }[]>;

export const systemResolve: Resolve = (host) => lookup(host, { all: true });

/** The rules said no. Any other failure is the network's. */
export class Forbidden extends Error {}

/** Looks the name up once and connects only to what was checked, so a name cannot change its answer in between. */
export async function dial(place: Place, rules: Rules, resolve: Resolve): Promise<Socket> {
  const refusal = rules.whyNot(place);
  if (refusal) throw new Forbidden(refusal);
  const addresses = (await resolve(place.host)).filter(({ address }) => rules.mayConnect(place, address));
  if (addresses.length === 0) throw new Forbidden("it is a private address, or the runner's own");

  const socket = connect({
    // Not the real name, as Node would skip `lookup` for one that is an address.
    host: "checked",
    port: place.port,
    lookup: (_host, _options, found) => process.nextTick(found, null, addresses),
    autoSelectFamily: true,
    allowHalfOpen: true,
    noDelay: true,
    keepAlive: true,
  });
  socket.on("error", () => undefined);
  try {
    await once(socket, "connect", { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

export const causeOf = (error: unknown) =>
  (errorCode(error) ?? "no answer").replace("ABORT_ERR", "no answer");
