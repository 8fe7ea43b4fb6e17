import { type Command, Option } from "commander";
import { z } from "zod";
import { Refusal } from "@/lib/contracts/errors";
import type { Price } from "@/lib/contracts/models";
import type { ListedPrice } from "@/lib/contracts/prices";
import { parseBy, parseModel } from "../arguments";
import { connect, connectWithToken, type Portal } from "../portal/connect";
import { everyItem } from "../portal/pages";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice, printResult } from "../terminal/output";
import { table } from "../terminal/table";

type SetOptions = JsonOption & Partial<Omit<Price, "longContext">> & { note?: string };

const parseDollars = parseBy(
  z
    .string()
    .regex(/^\$?(\d+\.?\d*|\.\d+)$/, "must be dollars for a million tokens, such as 1.25")
    .transform((text) => Number(text.replace("$", ""))),
);
const parseTokens = parseBy(
  z
    .string()
    .regex(/^[1-9]\d{0,8}$/, "must be a number of tokens, such as 128000")
    .transform(Number),
);

export function addPrice(program: Command): void {
  const price = program
    .command("price")
    .description("List the models' prices. A maintainer can set them")
    .addHelpText("after", examples("assay price list", "assay price set --help"));

  price
    .command("list")
    .description("List the models that can be metered, in dollars for a million tokens")
    .argument("[text]", "only those whose names hold this")
    .addHelpText("after", examples("assay price list openai/"))
    .addOption(jsonOption())
    .action(async (text: string | undefined, { json }: JsonOption) => {
      const all = await listPrices(await connect());
      const items = all.filter(({ id }) => id.toLowerCase().includes(text?.toLowerCase() ?? ""));
      await printResult(json, { items }, items.length > 0 ? describe(items) : []);
      if (items.length === 0)
        notice("No such model is priced. A maintainer can add one with `assay price set`.");
    });

  const rate = (name: string, what: string) =>
    new Option(`--${name} <usd>`, `dollars for a million ${what}`).argParser(parseDollars);
  price
    .command("set")
    .summary("Price a model, or override its price")
    .description(
      "Price a model, or override its price, for submissions from now on. What is not given stays as it is.",
    )
    .argument("<model>", "as provider/model", parseModel)
    .addOption(rate("input", "input tokens"))
    .addOption(rate("output", "output tokens, reasoning included"))
    .addOption(rate("cache-read", "tokens read from the cache"))
    .addOption(rate("cache-write", "tokens written to the cache"))
    .addOption(rate("cache-write-hour", "tokens written to the cache for an hour"))
    .option("--max-input-tokens <count>", "the longest prompt that the model takes", parseTokens)
    .option("--max-output-tokens <count>", "the longest reply that it gives", parseTokens)
    .option("--note <text>", "where the figures come from")
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples(
        "assay price set local/qwen3 --input 0 --output 0 --max-input-tokens 32768 --max-output-tokens 8192",
      ),
    )
    .action(async (id: string, { json, note, ...given }: SetOptions) => {
      const portal = await connectWithToken();
      const merged = { ...(await listPrices(portal)).find((each) => each.id === id)?.price, ...given };
      const { input, output, maxInputTokens, maxOutputTokens } = merged;
      if (input === undefined || output === undefined || !maxInputTokens || !maxOutputTokens) {
        throw new Refusal(
          "invalid",
          `${id} has no price yet, so it needs --input, --output, --max-input-tokens and --max-output-tokens.`,
        );
      }
      const body = { id, price: { ...merged, input, output, maxInputTokens, maxOutputTokens }, note };
      const set = await portal.api("PUT /prices", { body });
      await printResult(json, set, describe([set]));
    });

  price
    .command("delete")
    .description("Take back a maintainer's price. The list's applies again, if it has one")
    .addHelpText("after", examples("assay price delete local/qwen3"))
    .argument("<model>", "as provider/model", parseModel)
    .addOption(jsonOption())
    .action(async (id: string, { json }: JsonOption) => {
      await (await connectWithToken()).api("DELETE /prices", { query: { id } });
      await printResult(json, { id, deleted: true }, [`Took back the maintainer's price for ${id}.`]);
    });
}

const listPrices = ({ api }: Portal) => everyItem((query) => api("GET /prices", { query }));

function describe(prices: ListedPrice[]): string[] {
  const cells = ({ input, cacheRead, cacheWrite, output }: Price | NonNullable<Price["longContext"]>) =>
    [input, cacheRead, cacheWrite, output].map((rate) => String(rate ?? "-"));
  const rows = prices.flatMap(({ id, price, source, date }) => [
    [id, ...cells(price), `${source ?? "A maintainer"}, ${date}`],
    ...(price.longContext
      ? [[`  over ${price.longContext.aboveTokens} tokens`, ...cells(price.longContext)]]
      : []),
  ]);
  const header = ["$ for a million tokens", "Input", "Cache read", "Cache write", "Output", "Source"];
  return table([header, ...rows], (column) => column >= 1 && column <= 4);
}
