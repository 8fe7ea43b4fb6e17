import { randomBytes } from "node:crypto";
import { providerOf } from "@/lib/contracts/models";
import { SpendingGuard } from "./budget";
import { CountedPrompts } from "./counted-prompts";
import { Holds } from "./holds";
import { hasJournal, CallJournal } from "./journal";
import { ProviderKeys } from "./keys";
import { onlyOnce } from "./notes";
import type { Gateway, GatewayOptions } from "./options";
import { STATUS_PATH } from "./routes";
import { Server } from "./server";
import { Upstream } from "./upstream";

export type { Gateway, GatewayOptions, Trouble } from "./options";

const PORT = 7071;

/** The only way from a sandbox to a model. It holds the keys, and keeps the run within its cap. */
export async function openGateway(options: GatewayOptions): Promise<Gateway> {
  const { grant, clock } = options;
  const unlisted = grant.models.map(({ id }) => providerOf(id)).find((name) => !options.upstreams.has(name));
  if (unlisted) throw new Error(`This runner's ASSAY_UPSTREAMS does not list ${unlisted}.`);

  const keys = new ProviderKeys((fresh) => options.keys(fresh));
  await keys.load(false);
  const journal = await CallJournal.open(options.dir, (call) => options.onCall(call));
  const holds = new Holds((trouble) => options.onTrouble(trouble));
  const budget = new SpendingGuard(options, journal.spentNanoUsd, holds);
  const noteOnce = onlyOnce((line) => options.note(line));
  const token = `assay-${randomBytes(24).toString("hex")}`;
  const server = new Server(
    {
      options,
      clock,
      budget,
      journal,
      keys,
      holds,
      upstream: new Upstream(),
      counted: new CountedPrompts(),
      noteOnce,
    },
    token,
  );

  const origin = `http://127.0.0.1:${PORT}`;
  let closing: Promise<void> | undefined;
  return {
    door: { port: PORT, accept: (socket) => server.accept(socket) },
    variables: {
      OPENAI_BASE_URL: `${origin}/v1`,
      ANTHROPIC_BASE_URL: origin,
      OPENAI_API_KEY: token,
      ANTHROPIC_API_KEY: token,
      ASSAY_GATEWAY_TOKEN: token,
      ASSAY_MODEL: grant.models[0]?.id ?? "",
      ASSAY_STATUS_URL: origin + STATUS_PATH,
    },
    get spentNanoUsd() {
      return journal.spentNanoUsd;
    },
    async close() {
      budget.close();
      await (closing ??= server.close().then(() => journal.close()));
    },
  };
}

/** For an attempt that will spend no more: tells its untold calls, and gives back the rest. It may be repeated. */
export async function settleGateway(
  options: Pick<GatewayOptions, "dir" | "allowance" | "onCall">,
): Promise<void> {
  // With no record of what was spent, nothing can be given back.
  if (!hasJournal(options.dir)) return;
  const journal = await CallJournal.open(options.dir, (call) => options.onCall(call));
  await journal.close();
  const { spentNanoUsd } = journal;
  await options.allowance({ wantNanoUsd: spentNanoUsd, spentNanoUsd });
}
