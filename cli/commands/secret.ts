import { type Command, Option } from "commander";
import { Refusal } from "@/lib/contracts/errors";
import { MAX_SECRET_BYTES, secretNameSchema } from "@/lib/contracts/secrets";
import { decodeText } from "@/lib/formats/text";
import { parseSlug } from "../arguments";
import { connectWithToken, type Portal } from "../portal/connect";
import { whoIsSignedIn } from "../portal/identity";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice, printResult } from "../terminal/output";
import { readSecret } from "../terminal/read-secret";
import { table } from "../terminal/table";

type Options = JsonOption & { lab?: string };

/** Room for the longest value in UTF-16, with Windows' line ends. */
const MAX_INPUT_BYTES = MAX_SECRET_BYTES * 4;

export function addSecret(program: Command): void {
  const secret = program
    .command("secret")
    .description("Store, list and delete your lab's keys")
    .addHelpText("after", examples("assay secret set OPENAI_API_KEY", "assay secret list"));
  const add = (name: string) =>
    secret
      .command(name)
      .addOption(new Option("--lab <slug>", "the lab (default: the token's)").argParser(parseSlug))
      .addOption(jsonOption());

  add("set")
    .summary("Store a key, or replace it")
    .description("Store a key, or replace it. It is asked for, or read from stdin, and is never shown again.")
    .argument("<name>", "the name that agent.toml knows it by")
    .allowExcessArguments()
    .addHelpText(
      "after",
      examples("assay secret set OPENAI_API_KEY", "assay secret set HF_TOKEN < token.txt"),
    )
    .action(async (name: string, { lab, json }: Options, { args }: Command) => {
      if (args.length > 1 || name.includes("=")) {
        throw new Refusal(
          "invalid",
          "Give only the name. The value is read from stdin, which keeps it out of your shell's history.",
        );
      }
      checkName(name);
      const portal = await connectWithToken();
      const slug = lab ?? (await ownLab(portal));
      const body = { value: await readValue(name) };
      const stored = await portal.api("PUT /labs/{slug}/secrets/{name}", { params: { slug, name }, body });
      await printResult(json, stored, [
        `${stored.replaced ? "Replaced" : "Stored"} ${name} for the lab ${slug}.`,
      ]);
      stored.notices.forEach((text) => notice(text));
    });

  add("list")
    .description("List the names of the lab's keys")
    .addHelpText("after", examples("assay secret list"))
    .action(async ({ lab, json }: Options) => {
      const portal = await connectWithToken();
      const slug = lab ?? (await ownLab(portal));
      const { items } = await portal.api("GET /labs/{slug}/secrets", { params: { slug } });
      const time = (at: string | null) => at?.replace(/\.\d+/, "") ?? "never";
      const rows = items.map(({ name, setAt, setBy, usedAt }) => [
        name,
        time(setAt),
        setBy ?? "-",
        time(usedAt),
      ]);
      await printResult(
        json,
        { items },
        rows.length > 0 ? table([["Name", "Set", "By", "Last used"], ...rows]) : [],
      );
      if (items.length === 0) notice("The lab has no secrets. Store one with `assay secret set NAME`.");
      for (const { name, readable } of items)
        if (!readable) notice(`The portal no longer has the key that opens ${name}. Set it again.`);
    });

  add("delete")
    .description("Delete a key. A run that has started keeps it")
    .argument("<name>", "the name that it was stored under")
    .addHelpText("after", examples("assay secret delete OPENAI_API_KEY"))
    .action(async (name: string, { lab, json }: Options) => {
      checkName(name);
      const portal = await connectWithToken();
      const slug = lab ?? (await ownLab(portal));
      await portal.api("DELETE /labs/{slug}/secrets/{name}", { params: { slug, name } });
      await printResult(json, { name, deleted: true }, [`Deleted ${name} from the lab ${slug}.`]);
    });
}

/** Commander's own check would print the argument, which may be a key. */
function checkName(name: string): void {
  if (!secretNameSchema.safeParse(name).success)
    throw new Refusal("invalid", "The name must be a variable name, such as OPENAI_API_KEY.");
}

async function ownLab(portal: Portal): Promise<string> {
  const slugs = (await whoIsSignedIn(portal)).labs.map(({ slug }) => slug);
  if (slugs.length === 1) return slugs[0]!;
  throw new Refusal("invalid", `Name the lab with --lab${slugs.length > 0 ? `: ${slugs.join(", ")}` : ""}.`);
}

async function readValue(name: string): Promise<string> {
  if (process.stdin.isTTY) return readSecret(`Value of ${name} (hidden): `);
  let bytes = Buffer.alloc(0);
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MAX_INPUT_BYTES)
      throw new Refusal("invalid", `The value may be at most ${MAX_SECRET_BYTES / 1024} KiB.`);
  }
  const decoded = decodeText(bytes, "The value");
  if (decoded.notice) notice(decoded.notice);
  return decoded.text;
}
