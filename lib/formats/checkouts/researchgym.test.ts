import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import mappings from "@/catalog/researchgym/hosting/reports.json";
import { folderOf } from "../bundle/testing/scratch";
import { readTaskManifest } from "../task-manifest";
import { checkoutAt, tracksOf } from "./testing/checkouts";

const SERIES = "time-series-explanation";
const FILES = {
  "task_description.md": "\ufeff## Goal\r\nDo well.\r\n",
  "idea_hint.txt": "Try the withheld-method.",
  "blocked_urls.yaml": "urls:\n  - github.com/lab/withheld-method\n  - huggingface.co/papers/1\n",
  "requirements.txt": "six\n",
  "grading/grade.sh": "#!/bin/bash\r\ntrue\r\n",
  "grading/grade.py": "",
  "main.py": "",
  "__pycache__/main.pyc": "",
  "logs/earlier.csv": "",
  "data/PAM/big.npy": "",
};

async function read(options, files = FILES) {
  const inEachTask = Object.keys(mappings).flatMap((task) =>
    Object.entries(files).map(([name, text]) => [`tasks/test/${task}/${name}`, text]),
  );
  const checkout = await checkoutAt(
    folderOf({ "run_agent.py": "", ...Object.fromEntries(inEachTask) }),
    options,
  );
  const tasks = checkout.tasks.map(({ slug, dir }) => {
    const found = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
    const paths = found.map(({ parentPath, name }) => path.join(parentPath, name));
    const files = Object.fromEntries(paths.map((at) => [path.relative(dir, at), readFileSync(at, "utf8")]));
    return [slug, { files, spec: readTaskManifest(Buffer.from(files["task.toml"]), slug) }];
  });
  return { ...checkout, tasks: Object.fromEntries(tasks) };
}

test("a checkout gives the catalog's 41 sub-tasks, all mapped, and keeps the method from the agent", async () => {
  const { tasks, manifest, publicInstructions } = await read({});
  expect(Object.values(tasks).flatMap(({ spec }) => spec.subtasks)).toHaveLength(41);
  expect(publicInstructions).toBeFalsy();
  expect(
    tracksOf(manifest).flatMap(({ limits: at }) =>
      at ? [[at.timeSec / 3600, at.budgetUsd, at.gpus, at.hint]] : [],
    ),
  ).toEqual([
    [12, 10, 1, undefined],
    [24, 20, 1, undefined],
    [24, 20, 1, undefined],
    [12, 10, 1, true],
  ]);

  const { files, spec } = tasks[SERIES];
  const names = Object.keys(files).sort();
  expect(names.filter((name) => files[name].includes("withheld-method"))).toEqual(["hint.md"]);
  expect(names.filter((name) => name.startsWith("environment/"))).toEqual(
    ["grading/grade.py", "grading/grade.sh", "main.py", "task_description.md"].map(
      (at) => `environment/${at}`,
    ),
  );
  expect(files["instruction.md"]).toMatch(/^## Goal\nDo well.\n\n## How this run works\n[^]*`data\/PAM`/);
  expect(files["tests/grading/grade.sh"]).toBe("#!/bin/bash\ntrue\n");
  expect(spec).toMatchObject({ blocked: ["github.com", "raw.githubusercontent.com"], trustsLogs: true });
  expect(tasks["materials-tokenization"].spec.isolation).toBe("shared");
});

test("a data set can be left out", async () => {
  const specOf = async (withoutDatasets) =>
    (await read({ tasks: [SERIES], withoutDatasets })).tasks[SERIES].spec;
  expect(await specOf(["boiler", "epilepsy", "wafer", "freezer"])).toMatchObject({
    datasets: ["pam"],
    setup: 'mkdir -p data && ln -s "$ASSAY_DATASET_PAM" data/PAM',
  });
  expect(await specOf(["all"])).not.toHaveProperty("datasets");
  await expect(specOf(["boiller"])).rejects.toThrow(/--without-dataset: .*"boiler"/);
});

test.each(["idea_hint.txt", "blocked_urls.yaml", "grading/grade.sh"])("a task needs its %s", async (name) => {
  const files = Object.fromEntries(Object.entries(FILES).filter(([each]) => each !== name));
  await expect(read({ tasks: [SERIES] }, files)).rejects.toThrow(`has no "tasks/test/${SERIES}/${name}"`);
});
