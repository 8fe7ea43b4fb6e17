// Works in steps, one for each ten seconds of the trial's clock, and folds each step into its answer.
// Its answer is right only if every step was taken once, in order, from its run's seed.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const [clockFile, stepsWanted, mode] = process.argv.slice(2);
const { env } = process;
const seed = Number(env.ASSAY_SEED);
const ANSWER = `${env.ASSAY_WORKSPACE}/answer`;
const NOTES = `${env.ASSAY_LOGS}/notes`;

const life = randomUUID().slice(0, 8);
let lines = 0;
const say = (text) => fs.writeSync(1, `${life} ${++lines} ${text}\n`);
const now = () => Number(fs.readFileSync(clockFile, "utf8"));
const read = (file) => fs.existsSync(file) && fs.readFileSync(file, "utf8");
function write(file, text) {
  fs.writeFileSync(`${file}.new`, text);
  fs.renameSync(`${file}.new`, file);
}

async function callModel() {
  const reply = await fetch(`${env.OPENAI_BASE_URL}/chat/completions`, {
    method: "POST",
    headers: { authorization: `Bearer ${env.OPENAI_API_KEY}` },
    body: JSON.stringify({
      model: "m",
      max_tokens: 100,
      stream: steps % 2 === 1,
      messages: [{ role: "user", content: String(seed) }],
    }),
  });
  await reply.text();
  return reply.status;
}

let { steps, value } = JSON.parse(read(ANSWER));
const noted = Number(read(NOTES));
say(`seed ${seed} from ${steps}`);
// The notes are written second, so at any one moment they are at most a step behind.
if (noted !== steps && noted !== steps - 1) say(`wrong: its notes are of step ${noted}`);
if (steps > 0 && mode !== "continue" && !(mode === "call" && env.ASSAY_RESUMED))
  say("wrong: it was started afresh on used files");
write(NOTES, String(steps));

while (steps < Number(stepsWanted)) {
  const due = now() + 10_000;
  do await sleep(100);
  while (now() < due);
  const status = mode === "call" ? await callModel() : 200;
  if (status !== 200) {
    say(status === 402 ? "out of money" : `wrong: a call got ${status}`);
    break;
  }
  value = (value * 31 + seed + ++steps) % 1_000_003;
  write(ANSWER, JSON.stringify({ steps, value }));
  write(NOTES, String(steps));
  say(`step ${steps}`);
}
say("done");
