import { mkdirSync, writeFileSync } from "node:fs";

const COLUMNS = ["a", "b", "c", "d", "e", "f"];

let state = 4021;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
const noise = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());

function row() {
  const label = random() < 0.5 ? -1 : 1;
  return [...COLUMNS.map((_, at) => (0.12 * (at + 1) * label + noise()).toFixed(2)), label].join(",");
}

mkdirSync("data", { recursive: true });
for (const [name, length] of Object.entries({ train: 400, test: 997 }))
  writeFileSync(`data/${name}.csv`, [`${COLUMNS},label`, ...Array.from({ length }, row), ""].join("\n"));
