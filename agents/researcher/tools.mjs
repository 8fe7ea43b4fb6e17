import { createReadStream } from "node:fs";
import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { findJob, runningJobs, startJob, stopJob, watchJob } from "./jobs.mjs";
import { settings } from "./settings.mjs";

const string = (description) => ({ type: "string", description });
const number = (description) => ({ type: "number", description });
const object = (required, optional = {}) => ({
  type: "object",
  properties: { ...required, ...optional },
  required: Object.keys(required),
});

const PATH = string("Absolute, or from the workspace");
const WAIT = number(`Seconds to wait for it to end. Default ${settings.waitSec}`);

/** No wait takes more than half of the time that is left, so the model always gets another turn. */
const watch = (job, waitSec, { secondsLeft, outputChars }) =>
  watchJob(job, Math.min(waitSec ?? settings.waitSec, secondsLeft / 2), outputChars);

export const tools = [
  {
    name: "shell",
    description:
      "Runs a command in a new shell, in the workspace. One that outlasts the wait goes on as a background job.",
    parameters: object({ command: string("The command") }, { wait_sec: WAIT }),
    run: ({ command, wait_sec }, step) => watch(startJob(command), wait_sec, step),
  },
  {
    name: "job",
    description: "Waits for a background job, or stops it, and gives its new output. Waiting costs no money.",
    parameters: object({ id: number("The job's number") }, { wait_sec: WAIT, stop: { type: "boolean" } }),
    run({ id, wait_sec, stop }, step) {
      const job = findJob(id);
      if (stop) stopJob(job);
      return watch(job, stop ? undefined : wait_sec, step);
    },
  },
  {
    name: "read_file",
    description: "Reads a text file, or as much of it as fits.",
    parameters: object({ path: PATH }, { from_byte: number("Where to start. Default 0") }),
    async run({ path: file, from_byte }, { outputChars }) {
      const stats = await stat(file);
      if (!stats.isFile()) throw new Error(`${file} is not a plain file.`);
      const start = from_byte ?? 0;
      const end = start + outputChars;
      const text = Buffer.concat(await createReadStream(file, { start, end: end - 1 }).toArray()).toString();
      return end < stats.size
        ? `${text}\n[It has ${stats.size} bytes. Go on from byte ${end}.]`
        : text || "[Empty.]";
    },
  },
  {
    name: "write_file",
    description: "Writes a file whole, and makes its folder if need be.",
    parameters: object({ path: PATH, content: string("The file's text") }),
    async run({ path: file, content }) {
      await mkdir(path.dirname(file), { recursive: true });
      await writeFile(file, content);
      return `Wrote ${file}.`;
    },
  },
  {
    name: "edit_file",
    description: "Replaces a piece of text that occurs exactly once in a file.",
    parameters: object({
      path: PATH,
      old: string("The text as it is"),
      new: string("The text as it should be"),
    }),
    async run({ path: file, old, new: replacement }) {
      const parts = (await readFile(file, "utf8")).split(old);
      if (parts.length !== 2)
        throw new Error(`The text occurs ${parts.length - 1} times in ${file}, not once.`);
      await writeFile(file, parts.join(replacement));
      return `Edited ${file}.`;
    },
  },
  {
    name: "finish",
    description: "Ends the run. The workspace is then graded as it stands.",
    parameters: object({ summary: string("What was done, and what was measured") }),
    run(_input, step) {
      const [job] = runningJobs();
      if (job) throw new Error(`Job ${job.id} is still running. Wait for it or stop it first.`);
      step.finish();
      return "Finished.";
    },
  },
];

/** A mistake of the model's is an answer for it to read, and never the end of the run. */
export async function useTool({ name, input }, step) {
  try {
    const tool = tools.find((tool) => tool.name === name);
    if (!tool)
      throw new Error(`There is no tool ${name}. They are ${tools.map(({ name }) => name).join(", ")}.`);
    if (!input) throw new Error("The arguments are not valid JSON. If they were cut off, send less at once.");
    const { properties, required } = tool.parameters;
    for (const [key, { type }] of Object.entries(properties)) {
      const leftOut = input[key] == null && !required.includes(key);
      if (!leftOut && typeof input[key] !== type) throw new Error(`${key} must be a ${type}.`);
    }
    return await tool.run(input, step);
  } catch (error) {
    return `Error: ${error.message}`;
  }
}
