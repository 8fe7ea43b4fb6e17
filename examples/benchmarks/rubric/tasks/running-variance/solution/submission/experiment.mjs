import { writeFileSync } from "node:fs";
import { textbook, welford } from "./variance.mjs";

const rows = ["offset,method,variance,error"];
for (const offset of [0, 1e3, 1e6, 1e9]) {
  const values = Array.from({ length: 7000 }, (_, i) => offset + (i % 7));
  for (const [name, method] of Object.entries({ textbook, welford })) {
    const variance = method(values);
    rows.push([offset, name, variance, Math.abs(variance - 4)].join());
    console.log(`offset ${offset}: ${name} gives ${variance}`);
  }
}
writeFileSync("results.csv", `${rows.join("\n")}\n`);
