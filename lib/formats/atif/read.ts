import { type AgentIdentity, TRAJECTORY_LIMITS } from "@/lib/contracts/atif";
import { Refusal } from "@/lib/contracts/errors";
import { fieldsOf, nameOf } from "../json";
import { formatCount } from "../wording";
import { readStep, type ReadStep } from "./read-step";
import { JsonScanner, TOO_LONG } from "./scanner";

const MAX_SUBAGENT_DEPTH = 10;

/** The file's own trajectory, or an embedded one. Its id is known once the file has given it. */
export interface Thread {
  id: string | null;
}

export type AtifItem =
  | { type: "agent"; agent: AgentIdentity }
  | { type: "step"; thread: Thread; step: ReadStep }
  | { type: "skipped"; reason: string };

/** Reads an ATIF file as it arrives. Where it is broken, a `Refusal` follows the items before that place. */
export async function* readAtif(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<AtifItem> {
  const { fileStepChars: chars, fileDepth: depth } = TRAJECTORY_LIMITS;
  const scanner = new JsonScanner(decode(bytes), { chars, depth });
  const first = await scanner.peek();
  if (first !== "{") throw new Refusal("invalid", first ? "it is not a JSON object in UTF-8" : "it is empty");
  yield* readTrajectory(scanner, 0);
  if ((await scanner.peek()) !== "") throw new Refusal("invalid", "more text follows its JSON object");
}

async function* readTrajectory(scanner: JsonScanner, depth: number): AsyncGenerator<AtifItem> {
  if (depth > MAX_SUBAGENT_DEPTH)
    throw new Refusal("invalid", `its sub-agents are nested more than ${MAX_SUBAGENT_DEPTH} deep`);
  const thread: Thread = { id: null };
  let hasSteps = false;
  for await (const key of scanner.keys()) {
    const isList = (await scanner.peek()) === "[";
    if (key === "steps" && isList) {
      hasSteps = true;
      for await (const index of scanner.items()) yield itemOf(await scanner.value(), thread, index);
    } else if (key === "subagent_trajectories" && isList) {
      const subagents = scanner.items();
      while (!(await subagents.next()).done) yield* readTrajectory(scanner, depth + 1);
    } else {
      const value = await scanner.value();
      if (key === "trajectory_id") thread.id = nameOf(value);
      if (key === "agent" && depth === 0) yield { type: "agent", agent: identityOf(value) };
    }
  }
  if (!hasSteps && depth === 0)
    throw new Refusal("invalid", 'it is not in ATIF, since it has no list of "steps"');
}

function itemOf(value: unknown, thread: Thread, index: number): AtifItem {
  const step = readStep(value);
  if (step) return { type: "step", thread, step };
  const fault =
    value === TOO_LONG
      ? `is longer than ${formatCount(TRAJECTORY_LIMITS.fileStepChars)} characters`
      : 'has no "source" of system, user or agent';
  return { type: "skipped", reason: `steps[${index}] ${fault}` };
}

function identityOf(value: unknown): AgentIdentity {
  const { name, version, model_name } = fieldsOf(value);
  return {
    name: nameOf(name) ?? "unknown",
    version: nameOf(version) ?? "unknown",
    model: nameOf(model_name) ?? undefined,
  };
}

async function* decode(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const chunk of bytes) {
    const text = decoder.decode(chunk, { stream: true });
    if (text !== "") yield text;
  }
}
