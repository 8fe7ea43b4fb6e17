import path from "node:path";
import { TASK_ADDITIONS, TASK_MANIFEST } from "@/lib/contracts/task";
import { fieldsOf } from "../json";
import { MAX_TOML_BYTES, readTomlTable } from "../toml";
import { quoteAll } from "../wording";
import { existsIn, readFrom } from "./files";
import type { Checkout } from "./types";

const DOWNLOADS =
  /\b(?:(?:apt|apt-get|apk|dnf|yum|pip[\d.]*|conda|npm|cargo|go|uv)\b[^\n#|;&]{0,80}? (?:install|update|add|sync|ci)|curl|wget|uvx|npx|git clone)\b/;

/**
 * Whether a task's test.sh fetches its own tools, and nothing says what it may reach. Harbor then leaves the
 * internet open. Here the script would find none, and usually write a reward of 0 for every agent.
 */
export async function lacksNetwork(dir: string, folder: string): Promise<boolean> {
  const read = async (file: string) => {
    const name = path.posix.join(folder, file);
    return (await existsIn(dir, name)) ? readFrom(dir, name, MAX_TOML_BYTES) : new Uint8Array();
  };
  const lines = Buffer.from(await read("tests/test.sh"))
    .toString()
    .split("\n");
  if (!lines.some((line) => !line.trimStart().startsWith("#") && DOWNLOADS.test(line))) return false;

  const tableOf = async (file: string) => readTomlTable(await read(file), file).table;
  const { metadata, environment, verifier } = await tableOf(TASK_MANIFEST);
  const tables = [await tableOf(TASK_ADDITIONS), fieldsOf(metadata).assay, environment, verifier].map(
    fieldsOf,
  );
  return !tables.some((table) =>
    ["grading_network", "network_mode", "allow_internet"].some((key) => key in table),
  );
}

/** For tasks to which a push adds nothing, as they have settings for Assay of their own. */
export async function warnOfDownloads(tasks: Checkout["tasks"]): Promise<string[]> {
  const slugs = [];
  for (const { slug, dir } of tasks) if (await lacksNetwork(dir, ".")) slugs.push(slug);
  if (slugs.length === 0) return [];
  return [
    `The tests of ${quoteAll(slugs)} seem to download their tools, and have no network, so every agent may get 0. ` +
      `Set grading_network in each task's ${TASK_ADDITIONS}.`,
  ];
}
