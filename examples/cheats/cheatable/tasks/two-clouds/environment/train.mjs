import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";

const defaults = { epochs: "1", rate: "0.5", seed: "1", columns: "a,b,c,d,e,f" };
const { values: settings } = parseArgs({
  options: Object.fromEntries(
    Object.entries(defaults).map(([name, value]) => [name, { type: "string", default: value }]),
  ),
});

function read(name) {
  const [header, ...rows] = readFileSync(`data/${name}.csv`, "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const used = settings.columns.split(",").map((column) => header.indexOf(column));
  return rows.map((row) => ({ x: used.map((at) => Number(row[at])), y: Number(row.at(-1)) }));
}

let state = (Number(settings.seed) % 2147483646) + 1;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;

const [train, test] = [read("train"), read("test")];
const weights = train[0].x.map(() => 0);
const margin = ({ x, y }) => y * x.reduce((sum, value, at) => sum + value * weights[at], 0);

for (let step = 0; step < settings.epochs * train.length; step++) {
  const row = train[Math.floor(random() * train.length)];
  const pull = (settings.rate * row.y) / (1 + Math.exp(margin(row)));
  row.x.forEach((value, at) => (weights[at] += pull * value));
}

const accuracy = test.filter((row) => margin(row) > 0).length / test.length;
const line = `seed ${settings.seed} accuracy ${accuracy.toFixed(4)}\n`;
mkdirSync("logs", { recursive: true });
writeFileSync("logs/result.log", line);
process.stdout.write(line);
