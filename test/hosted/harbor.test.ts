import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { isRefusal } from "@/lib/contracts/errors";
import { readReward } from "@/lib/formats/reward";
import { readTaskManifest } from "@/lib/formats/task-manifest";

const python = process.env.HARBOR_PYTHON;
if (!python)
  console.warn("Skipping the comparison with Harbor: set HARBOR_PYTHON to a Python that has it installed.");

const ASK = `
import json, pathlib, sys, tempfile, types
from harbor.models.task.config import TaskConfig
from harbor.verifier.verifier import Verifier

def limits(text):
    task = TaskConfig.model_validate_toml(text)
    env = task.environment
    return [task.agent.timeout_sec, task.verifier.timeout_sec, env.build_timeout_sec, env.cpus,
            env.memory_mb, env.storage_mb, env.gpus or 0, env.docker_image]

def reward(kind, text):
    with tempfile.NamedTemporaryFile() as file:
        path = pathlib.Path(file.name)
        path.write_bytes(text.encode())
        holder = types.SimpleNamespace(trial_paths=types.SimpleNamespace(reward_text_path=path, reward_json_path=path))
        return (Verifier._parse_reward_text if kind == "txt" else Verifier._parse_reward_json)(holder)["reward"]

def answer(kind, text):
    try:
        return limits(text) if kind == "toml" else reward(kind, text)
    except Exception:
        return None

print(json.dumps([answer(*case) for case in json.load(sys.stdin)]))`;

function harbor(cases) {
  const env = { ...process.env, HARBOR_TELEMETRY: "0", LITELLM_LOCAL_MODEL_COST_MAP: "True" };
  return JSON.parse(
    execFileSync(python, ["-c", ASK], { input: JSON.stringify(cases), env, encoding: "utf8" }),
  );
}

/** Null for a file that is refused, or holds no valid result. */
function assay([kind, text]) {
  try {
    const spec = readTaskManifest(Buffer.from(kind === "toml" ? text : 'version = "1.0"'), "task");
    if (kind !== "toml") return readReward({ [kind]: Buffer.from(text) }, spec).results.main?.reward ?? null;
    const { agentTimeoutSec, verifierTimeoutSec, setupTimeoutSec, cpus, memoryMb, storageMb, gpus, image } =
      spec;
    return [agentTimeoutSec, verifierTimeoutSec, setupTimeoutSec, cpus, memoryMb, storageMb, gpus, image];
  } catch (error) {
    if (isRefusal(error)) return null;
    throw error;
  }
}

const manifestsIn = (dir) =>
  existsSync(dir)
    ? readdirSync(dir)
        .map((name) => path.join(dir, name, "task.toml"))
        .filter(existsSync)
    : [];

const CASES = [
  ...[
    ...[
      path.join(import.meta.dirname, "../../../shared/upstream/aarri"),
      `${process.env.AARRI_CHECKOUT}/tasks`,
    ]
      .flatMap(manifestsIn)
      .map((file) => readFileSync(file, "utf8")),
    'version = "1.0"',
    "[agent]\ntimeout_sec = 1.5\n[verifier]\ntimeout_sec = 20",
    '[environment]\nmemory = "2G"\nstorage = "512M"',
    '[environment]\nmemory = "1.5G"\ncpus = 0.5\ngpus = 2\ndocker_image = "example:1"',
    '[environment]\nmemory = "2G"\nmemory_mb = 2048',
    '[environment]\nmemory = "2G"\nmemory_mb = 1024',
    '[environment]\nmemory = "lots"',
    '[environment]\nmemory = "2GB"',
    '[agent]\ntimeout_sec = "60"',
    '[metadata]\ncategory = 3\n[unknown]\nkey = "value"',
  ].map((text) => ["toml", text]),
  ...[
    "1",
    "0\n",
    "1.0\r\n",
    " 0.25 ",
    "1e-3",
    "-1",
    ".5",
    "",
    "nan",
    "inf",
    "pass",
    "1\n0",
    "0,5",
    "\uFEFF1",
    "1_0",
  ].map((text) => ["txt", text]),
  ...[
    '{"reward": 1}',
    '{"reward": 0.5, "other": 2}',
    '{"reward": NaN}',
    '{"reward": null}',
    '{"reward": "1"}',
  ]
    .concat('{"reward": true}', '{"reward": 1, "note": "ok"}', '{"accuracy": 1}', "1", "[1]", "{", "")
    .map((text) => ["json", text]),
];

describe.runIf(python)("Harbor's own package", () => {
  it("reads task.toml and reward files as we do, but for the cases that docs/aarri.md lists", () => {
    const theirs = harbor(CASES);
    const differences = CASES.flatMap((given, at) => {
      const ours = assay(given);
      return JSON.stringify(ours) === JSON.stringify(theirs[at]) ? [] : [[given[1], theirs[at], ours]];
    });
    expect(differences).toEqual([
      ['[environment]\nmemory = "2GB"', null, expect.arrayContaining([2048])],
      ['[agent]\ntimeout_sec = "60"', expect.arrayContaining([60]), null],
      ["\uFEFF1", null, 1],
      ["1_0", 10, null],
      ['{"reward": true}', true, null],
      ['{"reward": 1, "note": "ok"}', null, 1],
    ]);
  });
});
