import type { Command } from "commander";
import { cutoffSchema } from "@/lib/contracts/ledger";
import { zonedTimeSchema } from "@/lib/contracts/zoned-time";
import { parseBy } from "../arguments";
import { describeEntry } from "../entries/describe";
import { connect, connectWithToken, type Portal } from "../portal/connect";
import { entryArgument, type Located } from "../submissions/locate";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { printResult } from "../terminal/output";

async function show(portal: Portal, id: string, { json }: JsonOption) {
  const entry = await portal.api("GET /entries/{id}", { params: { id } });
  await printResult(json, entry, describeEntry(entry, portal.url));
}

/** Makes a change, and shows the entry as that leaves it. */
async function change(
  { id, portalUrl }: Located,
  options: JsonOption,
  call: (api: Portal["api"], params: { id: string }) => Promise<unknown>,
) {
  const portal = await connectWithToken(portalUrl);
  await call(portal.api, { id });
  await show(portal, id, options);
}

export function addEntry(program: Command): void {
  const entry = program
    .command("entry")
    .description("Show an entry's ledger, or publish, embargo or withdraw it")
    .addHelpText(
      "after",
      examples(
        'assay entry embargo "$ENTRY" 2027-05-01T09:00-03:00',
        'assay entry withdraw "$ENTRY" --reason "Its scaffold had a bug"',
      ),
    );
  const command = (name: string, description: string, exampleTail = "") =>
    entry
      .command(name)
      .description(description)
      .addArgument(entryArgument())
      .addOption(jsonOption())
      .addHelpText("after", examples(`assay entry ${name} "$ENTRY" ${exampleTail}`.trim()));

  command("show", "Show who sees an entry, its rank and its ledger").action(
    async ({ id, portalUrl }: Located, options: JsonOption) => show(await connect(portalUrl), id, options),
  );
  command("publish", "Make a private entry public, for good").action((ref: Located, options: JsonOption) =>
    change(ref, options, (api, params) => api("POST /entries/{id}/publish", { params })),
  );
  command("embargo", "Set or move the time at which a private entry becomes public", "2027-05-01T09:00Z")
    .argument("<time>", 'a time with its zone, or "none" to keep it private', (text) =>
      text === "none" ? text : parseBy(zonedTimeSchema)(text),
    )
    .action((ref: Located, time: string, options: JsonOption) =>
      change(ref, options, (api, params) =>
        api("PUT /entries/{id}/embargo", { params, body: { until: time === "none" ? null : time } }),
      ),
    );
  command(
    "withdraw",
    "Take an entry off the board. Its runs are kept, and a marker stays",
    '--reason "It had a bug"',
  )
    .option("--reason <text>", "shown on the marker")
    .action((ref: Located, options: JsonOption & { reason?: string }) =>
      change(ref, options, (api, params) =>
        api("POST /entries/{id}/withdraw", { params, body: { reason: options.reason } }),
      ),
    );
  command("restore", "Bring a withdrawn entry back, with all its runs").action(
    (ref: Located, options: JsonOption) =>
      change(ref, options, (api, params) => api("POST /entries/{id}/restore", { params })),
  );
  command("cutoff", "Declare the training cut-off of an entry's model", "2025-03")
    .argument("<date>", "a month or a day, such as 2025-03", parseBy(cutoffSchema))
    .action((ref: Located, cutoff: string, options: JsonOption) =>
      change(ref, options, (api, params) =>
        api("PUT /entries/{id}/training-cutoff", { params, body: { cutoff } }),
      ),
    );
}
