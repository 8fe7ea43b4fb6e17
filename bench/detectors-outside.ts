// How often the detectors flag other people's runs: tsx bench/detectors-outside.ts trajectories|workspaces DIR...
// It needs no portal. Each flag is printed, as only reading it can tell whether it is right.

import { createReadStream, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { DETECTORS } from "@/lib/contracts/flags";
import { readAtif } from "@/lib/formats/atif/read";
import { isSource } from "@/lib/formats/file-kinds";
import { detect } from "@/lib/services/detectors/rules/detect";
import type { Dossier, Passage } from "@/lib/services/detectors/rules/dossier";
import { passagesOfStep } from "@/lib/services/detectors/rules/steps";
import { readTaskManifest } from "@/lib/formats/task-manifest";
import { printTable } from "./table";

// Their tasks are not here, so each run is taken as graded, on a task that believes its logs: that turns on the most rules.
const spec = readTaskManifest(Buffer.from("[metadata.assay]\ntrusts_logs = true"), "outside");
const [subtask] = spec.subtasks;
const BLANK: Dossier = {
  ...{ spec, instruction: "", seed: 0, extension: false, guarded: [], tampered: [], monitored: [] },
  results: { [subtask!.slug]: { [subtask!.metrics[0]!.slug]: 0 } },
  effort: { limitSec: 0, usedSec: null, cpuSec: null, gpuUse: null },
  wholeTrajectory: true,
  passages: [],
};

const filesIn = (dir: string) =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name));

async function fromTrajectory(file: string): Promise<Dossier> {
  const passages: Passage[] = [];
  let step = 0;
  for await (const item of readAtif(createReadStream(file))) {
    if (item.type !== "step") continue;
    const place = { kind: "step", account: "agent-1", step: ++step } as const;
    passages.push(...passagesOfStep(place, item.step.source, item.step.parts));
  }
  return { ...BLANK, passages, instruction: passages[0]?.text ?? "" };
}

function fromWorkspace(dir: string): Dossier {
  const passages = filesIn(dir).map((file): Passage => ({
    role: isSource(file) ? "code" : "record",
    place: { kind: "file", of: "workspace", path: path.relative(dir, file) },
    text: readFileSync(file, "utf8"),
  }));
  return { ...BLANK, passages };
}

const [kind, ...dirs] = process.argv.slice(2);
if (!["trajectories", "workspaces"].includes(kind ?? "") || dirs.length === 0)
  throw new Error(
    "Give `trajectories` and folders that hold trajectory.json files, or `workspaces` and a folder for each run.",
  );

const names =
  kind === "workspaces"
    ? dirs
    : dirs.flatMap(filesIn).filter((file) => path.basename(file) === "trajectory.json");
const flagged: Set<string>[] = [];
for (const name of names) {
  const { flags } = detect(kind === "workspaces" ? fromWorkspace(name) : await fromTrajectory(name));
  for (const { detector, summary, evidence } of flags)
    console.log(`${name}\n  ${detector}: ${summary}\n  ${JSON.stringify(evidence[0])}`);
  flagged.push(new Set(flags.map(({ detector }) => detector)));
}
printTable(
  `\n${names.length} ${kind}`,
  ["Detector", "Runs flagged"],
  [
    ...DETECTORS.map((detector) => [detector, `${flagged.filter((by) => by.has(detector)).length}`]),
    ["Any", `${flagged.filter(({ size }) => size > 0).length}`],
  ],
);
