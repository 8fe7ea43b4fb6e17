import { Refusal } from "@/lib/contracts/errors";
import { asksModels } from "@/lib/contracts/graders";
import {
  type Subtask,
  TASK_ADDITIONS,
  TASK_MANIFEST,
  type TaskSpec,
  taskSpecSchema,
} from "@/lib/contracts/task";
import type { FrozenBundle } from "./bundle";
import { DOCKERFILE, MAX_DOCKERFILE_BYTES } from "./dockerfile";
import { parseFields } from "./fields";
import { fieldsOf } from "./json";
import { likelyKey } from "./likely-key";
import { mappingProblem } from "./report";
import { MAX_RUBRIC_BYTES } from "./rubric";
import { readRubricTask } from "./rubric-task";
import { type Beside, COMPOSE_FILE, readEnvironment } from "./task-environment";
import {
  ASSAY_KEYS,
  assayTable,
  taskTomlSchema,
  usesLaterKeys,
  type AssayTable,
  type SubtaskTable,
} from "./task-toml";
import { decodeText } from "./text";
import { MAX_TOML_BYTES, readTomlTable } from "./toml";
import { quote } from "./wording";

const INSTRUCTION = "instruction.md";
const GRADER = "tests/test.sh";
const MAX_FILE_BYTES = 1024 * 1024;

const HARBOR_SUBTASK: SubtaskTable = {
  slug: "main",
  primary: true,
  metrics: [
    {
      slug: "reward",
      key: "reward",
      direction: "higher",
      baseline: null,
      reference: null,
      scored: true,
      cap: null,
      mean_of: null,
    },
  ],
};

const refuse = (reason: string) => new Refusal("invalid", `${TASK_MANIFEST}: ${reason}`);

export function readTaskManifest(bytes: Uint8Array, slug: string, beside: Beside = {}): TaskSpec {
  const { table } = readTomlTable(bytes, TASK_MANIFEST);
  // Every key has a default, so a file that lost its content would pass for a task with no metrics of its own.
  if (Object.keys(table).length === 0)
    throw refuse('it is empty. The least that it can say is version = "1.0".');
  const { metadata, agent, verifier, environment } = parseFields(taskTomlSchema, table, TASK_MANIFEST);
  const assay = beside.additions ? readAdditions(beside.additions, table) : metadata.assay;
  checkAssayHeader(table);
  checkIsolation(assay);
  checkPaperDate(assay, beside.additions ?? bytes);
  if (assay.stages && assay.inspects === "container")
    throw refuse(
      `each of its stages has a new container, so it cannot have inspects = "container". Keep one.`,
    );
  if (assay.cpu_only && environment.gpus > 0) throw refuse("it is cpu_only, and asks for gpus. Keep one.");
  const subtasks = (assay.subtasks.length > 0 ? assay.subtasks : [HARBOR_SUBTASK]).map(toSubtask);
  checkNames(subtasks);
  subtasks.forEach(checkMetrics);
  checkGrader(assay, subtasks);
  const ownKeys = Object.keys(fieldsOf(fieldsOf(table.metadata).assay));
  const hasLaterKeys = Boolean(beside.additions) || usesLaterKeys(ownKeys, assay);

  const spec: TaskSpec = {
    title: assay.title ?? slug,
    summary: assay.summary ?? metadata.summary,
    category: assay.category ?? metadata.category,
    isolation: assay.isolation,
    setup: assay.setup,
    execute: assay.execute,
    image: environment.docker_image,
    agentTimeoutSec: agent.timeout_sec ?? null,
    verifierTimeoutSec: verifier.timeout_sec,
    setupTimeoutSec: environment.build_timeout_sec,
    cpus: environment.cpus,
    memoryMb: eitherSize("memory", environment.memory_mb, environment.memory),
    storageMb: eitherSize("storage", environment.storage_mb, environment.storage),
    gpus: environment.gpus,
    ...(environment.gpu_types?.length && { gpuTypes: environment.gpu_types }),
    ...(assay.gpu_memory_mb && { gpuMemoryMb: assay.gpu_memory_mb }),
    ...(assay.cpu_only && { cpuOnly: true }),
    ...(assay.blocked && { blocked: assay.blocked }),
    ...readEnvironment(table, assay, environment.docker_image, beside),
    ...(hasLaterKeys && { hasLaterKeys }),
    ...(assay.fails_without_reward && { failsWithoutReward: true }),
    ...(assay.inspects && { inspects: assay.inspects }),
    ...(assay.datasets?.length && { datasets: assay.datasets }),
    ...(assay.install && { install: assay.install }),
    ...(assay.stages && { stages: assay.stages }),
    ...(assay.grader && { grader: assay.grader }),
    ...(assay.trusts_logs && { trustsLogs: true }),
    ...(assay.grade_checkpoints && { gradesCheckpoints: true }),
    ...(assay.paper && { paper: assay.paper }),
    ...(assay.license && { license: assay.license }),
    ...(assay.held_out && { heldOut: true }),
    ...(assay.protected?.length && { protected: assay.protected }),
    ...(assay.tolerance !== undefined && { tolerance: assay.tolerance }),
    ...(assay.grading_tolerance !== undefined && { gradingTolerance: assay.grading_tolerance }),
    ...(assay.visible?.length && { visible: assay.visible }),
    baseline: assay.baseline ?? null,
    reference: assay.reference ?? null,
    data: assay.data,
    subtasks,
  };
  return parseFields(taskSpecSchema, spec, TASK_MANIFEST);
}

export async function readTask(
  bundle: Pick<FrozenBundle, "readFile">,
  slug: string,
): Promise<{ spec: TaskSpec; instruction: string }> {
  const need = async (path: string, maxBytes: number, purpose: string) => {
    const bytes = await bundle.readFile(path, maxBytes);
    if (!bytes) throw new Refusal("invalid", `The task ${quote(slug)} has no ${path}. Add it: ${purpose}.`);
    return bytes;
  };
  const spec = readTaskManifest(await need(TASK_MANIFEST, MAX_TOML_BYTES, "it describes the task"), slug, {
    additions: await bundle.readFile(TASK_ADDITIONS, MAX_TOML_BYTES),
    dockerfile: await bundle.readFile(DOCKERFILE, MAX_DOCKERFILE_BYTES),
    hasCompose: Boolean(await bundle.readFile(COMPOSE_FILE, MAX_FILE_BYTES)),
  });

  const instructionBytes = await need(INSTRUCTION, MAX_FILE_BYTES, "it tells the agent what to do");
  const instruction = decodeText(instructionBytes, INSTRUCTION).text;
  if (instruction.trim() === "") {
    throw new Refusal(
      "invalid",
      `The task ${quote(slug)} has an empty ${INSTRUCTION}. Say what the agent is to do.`,
    );
  }

  if (spec.grader?.kind === "rubric")
    await readRubricTask(spec, spec.grader, (name) => bundle.readFile(name, MAX_RUBRIC_BYTES));
  if (asksModels(spec.grader)) return { spec, instruction };
  const grader = await need(GRADER, MAX_FILE_BYTES, "it grades the agent's work");
  // Scripts run as they are, and a shell takes the CR as part of each command.
  if (grader[grader.indexOf(0x0a) - 1] === 0x0d) {
    throw new Refusal(
      "invalid",
      `The task ${quote(slug)} has Windows line ends in ${GRADER}, which a shell cannot run. Save it with LF line ends.`,
    );
  }
  return { spec, instruction };
}

function readAdditions(bytes: Uint8Array, manifest: Record<string, unknown>): AssayTable {
  if (fieldsOf(manifest.metadata).assay !== undefined)
    throw refuse(`it has [metadata.assay], and ${TASK_ADDITIONS} is beside it. Keep one of the two.`);
  return parseFields(assayTable, readTomlTable(bytes, TASK_ADDITIONS).table, TASK_ADDITIONS);
}

function checkGrader({ grader, grade_checkpoints }: AssayTable, subtasks: Subtask[]): void {
  const problem = grader?.kind === "report" && mappingProblem(grader, subtasks);
  if (problem) throw refuse(problem);
  if (!asksModels(grader)) return;
  if (subtasks.flatMap(({ metrics }) => metrics).length > 1)
    throw refuse(
      `a grader of the kind "${grader.kind}" gives one value. Leave one sub-task with one metric.`,
    );
  if (grade_checkpoints)
    throw refuse(`grade_checkpoints would pay the judges again for every checkpoint. Remove it.`);
}

/** Under a mistyped header, every setting would be ignored as an unknown Harbor key. */
function checkAssayHeader(table: Record<string, unknown>): void {
  const tablesIn = (outer: object) =>
    Object.entries(outer).filter((entry): entry is [string, object] => typeof entry[1] === "object");
  const candidates = tablesIn(table).flatMap(([outer, value]) => [
    { name: outer, header: outer, value },
    ...tablesIn(value)
      .filter(([inner]) => outer !== "metadata" || inner !== "assay")
      .map(([inner, nested]) => ({ name: inner, header: `${outer}.${inner}`, value: nested })),
  ]);
  const mistyped = candidates.find(
    ({ name, value }) =>
      likelyKey(name, ["assay", "metadata.assay"]) && ASSAY_KEYS.some((key) => key in value),
  );
  if (mistyped)
    throw refuse(`the table ${quote(mistyped.header)} would be ignored. Name it [metadata.assay].`);
}

/** The TOML parser reads 30 February, with no quotes, as a day in March. */
function checkPaperDate({ paper }: AssayTable, typed: Uint8Array): void {
  if (paper?.date && !decodeText(typed, TASK_MANIFEST).text.includes(paper.date))
    throw refuse("paper.date is a day that its month does not have. Correct it.");
}

function checkIsolation({ isolation, execute }: AssayTable): void {
  if (isolation === "split" && !execute?.trim()) {
    throw refuse(`isolation = "split" needs metadata.assay.execute, the command that runs the agent's code.`);
  }
  if (isolation !== "split" && execute !== null) {
    throw refuse(`metadata.assay.execute runs only with isolation = "split". Set that, or remove execute.`);
  }
}

function eitherSize(name: string, megabytes: number | null, older: number | undefined): number | null {
  if (megabytes !== null && older !== undefined && megabytes !== older) {
    throw refuse(`environment.${name} is ${older} MB but environment.${name}_mb is ${megabytes}. Keep one.`);
  }
  return megabytes ?? older ?? null;
}

function toSubtask({ slug, title, primary, metrics }: SubtaskTable): Subtask {
  return {
    slug,
    title: title ?? slug,
    primary,
    metrics: metrics.map(({ mean_of, ...metric }) => ({
      ...metric,
      title: metric.title ?? metric.slug,
      key: metric.key ?? `${slug}.${metric.slug}`,
      meanOf: mean_of,
    })),
  };
}

function firstRepeat(names: readonly string[]): string | undefined {
  const seen = new Set<string>();
  return names.find((name) => seen.size === seen.add(name).size);
}

function checkNames(subtasks: Subtask[]): void {
  const subtask = firstRepeat(subtasks.map(({ slug }) => slug));
  if (subtask) throw refuse(`two sub-tasks have the slug ${quote(subtask)}. Rename one.`);
  for (const { slug, metrics } of subtasks) {
    const metric = firstRepeat(metrics.map((each) => each.slug));
    if (metric)
      throw refuse(`sub-task ${quote(slug)} has two metrics with the slug ${quote(metric)}. Rename one.`);
  }
  const key = firstRepeat(subtasks.flatMap(({ metrics }) => metrics.map((metric) => metric.key)));
  if (key) throw refuse(`two metrics have the key ${quote(key)}. Give each its own key in reward.json.`);
}

function checkMetrics({ slug, metrics }: Subtask): void {
  const measured = new Set(metrics.filter(({ meanOf }) => !meanOf).map((metric) => metric.slug));
  for (const metric of metrics) {
    const where = `mean_of of the metric ${quote(`${slug}.${metric.slug}`)}`;
    const stray = metric.meanOf?.find((part) => !measured.has(part));
    if (stray)
      throw refuse(`${where} names ${quote(stray)}. It may name only measured metrics of its own sub-task.`);
    const repeated = firstRepeat(metric.meanOf ?? []);
    if (repeated) throw refuse(`${where} names ${quote(repeated)} twice. Remove one.`);
  }
}
