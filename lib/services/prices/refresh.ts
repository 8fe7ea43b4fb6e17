// Rewrites shipped.json: npm run prices:refresh -- model_prices_and_context_window.json "LiteLLM 1.2.3"
import { readFileSync, writeFileSync } from "node:fs";
import { pricesFromLitellm } from "./from-litellm";

const [file, source] = process.argv.slice(2);
if (!file || !source)
  throw new Error('Give the price file and its release, such as: prices.json "LiteLLM 1.2.3"');

const date = new Date().toISOString().slice(0, 10);
const models = pricesFromLitellm(JSON.parse(readFileSync(file, "utf8")) as Record<string, unknown>, date);
const count = Object.keys(models).length;
if (count === 0) throw new Error(`${file} prices no model. It should be LiteLLM's list.`);
writeFileSync(
  new URL("../../formats/prices/shipped.json", import.meta.url),
  `${JSON.stringify({ source, date, models }, null, 2)}\n`,
);
process.stdout.write(`${count} models are priced.\n`);
