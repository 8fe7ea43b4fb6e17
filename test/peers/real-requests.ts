import { stringify } from "smol-toml";
import { PROTOCOL } from "@/lib/contracts/hello";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { LATEX } from "@/lib/formats/results/testing/folders";
import { sha256 } from "@/lib/formats/signature";
import { CASES } from "@/lib/http/testing/cases";
import { leaseCases } from "@/lib/http/testing/lease-cases";
import { ANYONE, LAB_ONLY, maintainers, onlyRunner } from "@/lib/http/testing/statuses";
import { ok } from "@/lib/services/testing/caller";
import { addBenchmark, agentArchive, taskFiles } from "@/lib/services/testing/fixtures";
import { judgedBy } from "@/lib/services/testing/judges";
import { branch, leaf } from "@/runner/graders/rubric/testing/judge";

const MODEL = "openai/judge";
const judge = (role) => ({ role, model: MODEL, prompt: "a".repeat(64) });
const rowOf = (name) => CASES.find(([each]) => each === name).slice(1);

/** A run of another benchmark, whose grader asks a model. It has found this much, and goes on. */
async function judged({ portal, runner, callers }, task, findings) {
  const settings = { normalization: "none", default_stat: "mean", runs_per_task: 1 };
  await addBenchmark(portal.ctx, { slug: "judged", tasks: { task }, ...settings });
  await judgedBy(portal, "judged", () => ({ text: "" }));
  await ok(runner.hello({ protocol: PROTOCOL, providers: ["openai"] }));
  await ok(callers.owner.submit(agentArchive(), { benchmark: "judged" }));
  const held = await runner.nextRequest();
  await ok(runner.start(held));
  for (const finding of findings) await ok(runner.send("run.found", held, { finding }));
  return held;
}

function withRubric(scene) {
  const task = {
    ...{ "instruction.md": "Replicate it.", "tests/paper.md": "A paper." },
    "task.toml": stringify({
      metadata: { assay: { grader: { kind: "rubric", model: MODEL, budget_usd: 1 } } },
    }),
    "tests/rubric.json": JSON.stringify(branch("All", [leaf("Alpha"), leaf("Beta")])),
  };
  const verdict = { grade: 1, problem: null, reason: "Met.", evidence: [], files: [], judge: judge("judge") };
  return judged(scene, task, [{ kind: "leaf", key: "1", ...verdict }]);
}

function withPaper(scene) {
  const task = taskFiles({ assay: { grader: { kind: "review", reviewers: [MODEL], budget_usd: 1 } } });
  const paper = { title: null, source: "p.tex", pdf: null, format: "latex", text: LATEX };
  return judged(scene, task, [{ kind: "paper", key: "", ...paper }]);
}

/** The access table's request, about a run that has what it asks for. */
const about = (make, name, expected) => [
  async (scene) => rowOf(name)[0]({ open: { runs: [{ id: (await make(scene)).run }] } }),
  expected,
];

/** The same, once another row's request has been made. */
const after = (earlier, method, name, who = "maintainer") => [
  async (scene) => {
    await ok(scene.callers[who].send(method, ...(await rowOf(earlier)[0](scene))));
    return rowOf(name)[0](scene);
  },
  rowOf(name)[1],
];

const OWN_ROWS = {
  getRunRubric: about(withRubric, "getRunRubric", LAB_ONLY),
  listRubricNodes: about(withRubric, "listRubricNodes", LAB_ONLY),
  getRubricLeaf: about(withRubric, "getRubricLeaf", LAB_ONLY),
  downloadGradedTree: about(withRubric, "downloadGradedTree", LAB_ONLY),
  overrideLeaf: about(withRubric, "overrideLeaf", maintainers(201)),
  ruleOnFlag: about(withRubric, "ruleOnFlag", maintainers(409)),
  getRunPaper: about(withPaper, "getRunPaper", ANYONE),
  auditRunPaper: about(withPaper, "auditRunPaper", maintainers(201)),
  restoreEntry: after("withdrawEntry", "POST", "restoreEntry", "owner"),
  replyToRuling: after("disqualifyRun", "POST", "replyToRuling"),
  reinstateRun: after("disqualifyRun", "POST", "reinstateRun"),
  deletePrice: after("setPrice", "PUT", "deletePrice"),
  getInspector: after("setInspector", "PUT", "getInspector"),
  removeInspector: after("setInspector", "PUT", "removeInspector"),
};

const FILES = tarGz({ notes: "None." });
const HASH = sha256(FILES);
const leaseRow = (route) => leaseCases.find(([each]) => each === route)?.slice(1);

function runnerRow(method, path) {
  const part = path.split("/").at(-1);
  const known = leaseRow(`${method} ${path}`);
  if (part.startsWith("judge")) {
    const options = method === "POST" ? { json: { wantNanoUsd: 0 } } : {};
    return [
      async (scene) => [path.replace("{id}", (await withRubric(scene)).attempt), options],
      onlyRunner(),
    ];
  }
  if (known) return known;

  const request = async (scene) => {
    const [key] = await leaseRow("GET /runner/attempts/{id}/key")[0](scene);
    const address = key.replace(/key$/, part);
    if (method === "PUT") return [`${address}?hash=${HASH}&usedSec=1`, { body: FILES }];
    if (method === "POST") return [address, { json: { hash: HASH, usedSec: 1 } }];
    if (!["agent", "task"].includes(part))
      await ok(scene.runner.request("PUT", `${address}?hash=${HASH}&usedSec=1`, FILES));
    // Logs are handed out only with the checkpoint that names them.
    if (part === "logs")
      await ok(
        scene.runner.request("PUT", key.replace(/key$/, `checkpoint?hash=${HASH}&logs=${HASH}`), FILES),
      );
    return [address];
  };
  return [request, onlyRunner()];
}

/** A request that names what is really there, and its status for each caller, as the access table has them. */
export const realRequest = ({ operationId, method, path }) =>
  path.startsWith("/runner/") ? runnerRow(method, path) : (OWN_ROWS[operationId] ?? rowOf(operationId));
