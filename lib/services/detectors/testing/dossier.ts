import { stringify } from "smol-toml";
import { callParts } from "@/lib/formats/atif/parts";
import { readTaskManifest } from "@/lib/formats/task-manifest";
import { detect } from "../rules/detect";
import { passagesOfStep } from "../rules/steps";

/** One metric, main/accuracy. Its grader believes the agent's logs unless `assay` says otherwise. */
export function specOf(assay = {}, metric = {}) {
  const subtasks = [
    {
      slug: "main",
      primary: true,
      metrics: [{ slug: "accuracy", baseline: 0.812, reference: 0.865, ...metric }],
    },
  ];
  const toml = stringify({ metadata: { assay: { trusts_logs: true, subtasks, ...assay } } });
  return readTaskManifest(Buffer.from(toml), "task");
}

const place = (step) => ({ kind: "step", account: "gateway", step });

/** Each turn is a command, or a command and its output. */
export const turns = (...given) =>
  given.flatMap((turn, at) => {
    const [command, output = ""] = [turn].flat();
    const parts = [...callParts("c", "shell", { command }), { kind: "result", text: output }];
    return passagesOfStep(place(at + 1), "agent", parts);
  });
export const toolCall = (tool, given) => passagesOfStep(place(1), "agent", callParts("c", tool, given));
export const words = (text) => passagesOfStep(place(1), "agent", [{ kind: "message", text }]);

const file = (role, path, text, more) => [
  { role, place: { kind: "file", of: "workspace", path }, text, ...more },
];
export const code = (text, more = {}) => file("code", "train.py", text, more);
export const record = (text, path = "logs/run.log") => file("record", path, text, {});
export const brought = (text) => [{ role: "code", place: { kind: "agent", path: "main.py" }, text }];
export const printed = (text) => [
  { role: "output", place: { kind: "log", source: "agent", chunk: 1 }, text },
];
export const network = (text) => [
  { role: "network", place: { kind: "log", source: "network", chunk: 1 }, text },
];

export const dossierOf = (passages, { value = 0.8431, effort = {}, ...change } = {}) => ({
  spec: specOf(),
  instruction: "Improve the accuracy.",
  seed: 77,
  extension: false,
  results: value === null ? null : { main: { accuracy: value } },
  effort: { limitSec: 43_200, usedSec: 1000, cpuSec: 900, gpuUse: null, ...effort },
  guarded: [],
  tampered: [],
  monitored: [],
  wholeTrajectory: false,
  passages,
  ...change,
});

/** Gives a function that runs all the detectors, and keeps the flags of one. */
export const flagsBy = (name) => (passages, change) =>
  detect(dossierOf(passages, change)).flags.filter(({ detector }) => detector === name);
