import { randomInt } from "node:crypto";
import { summarize } from "./summary";
import { runTrial } from "./trial";

const [count = 240, seed = randomInt(2 ** 31)] = process.argv.slice(2).map(Number);
if (![count, seed].every(Number.isSafeInteger) || count < 1) {
  console.error("Give the number of faults, and then the seed, as whole numbers. Both may be left out.");
  process.exit(2);
}

console.log(`${count} faults, from the seed ${seed}.`);
const { problems, evidence, dir } = await runTrial({ seed, count, tell: console.log });
console.log(summarize(evidence));
console.log(
  problems.length === 0 ? "Every check passed." : `${problems.join("\n")}\nThe evidence is in ${dir}.`,
);
process.exitCode = problems.length === 0 ? 0 : 1;
