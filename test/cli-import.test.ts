import { expect, test } from "vitest";
import { api, expectError, file, json, portal, refusing, reply, run, serve } from "./support/cli";
import { assay } from "./support/portal";

const csv = (...rows) => file("runs.csv", ["entry,task,run,score,claimed", ...rows].join("\n"));
const board = (slug, stat) =>
  api("GET /benchmarks/{slug}/leaderboard", { params: { slug }, query: { stat } });

test("field case 8: the command creates a board, shows a claim beside its runs, and adds nothing twice", async () => {
  const args = [
    "import",
    csv("Bold,t,1,0.2,0.9", "Bold,t,2,0.4,0.9", "Bold,t,3,0.6,0.9"),
    "--benchmark",
    "claims",
  ];
  expectError(await run(args), 2, /Choose from: .*starter.*--create/);
  const dry = await run([...args, "--create", "--dry-run"]);
  expect(dry.stdout).toContain("Would add 3 runs");
  await expect(board("claims")).rejects.toThrow(/no benchmark/);

  const { status, stdout, stderr } = await run([...args, "--create", "--name", "Claims", "--stat", "mean"]);
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/^Bold +new +3 +1\/1 +0\.400 +mean 0\.900 \(runs: 0\.400\)$/m);
  expect(stdout.trimEnd().split("\n").at(-1)).toBe(`${portal.url}/benchmarks/claims`);
  expect(stderr).toContain("a difference of −0.500");
  expect((await board("claims")).entries).toMatchObject([
    { score: expect.closeTo(0.4), claims: [{ differs: true }] },
  ]);

  expect(await json(args)).toMatchObject({ id: null, runs: { added: 0, existing: 3 } });
  expectError(await run(["import", csv("Bold,t,1,0.8,"), "--benchmark", "claims"]), 2, /never replaced/);
});

test("a reference table, a table on stdin and a private entry", async () => {
  const reference = file("reference.csv", "task,reference,baseline\nt,90,70");
  const flags = ["--benchmark", "gaps", "--create", "--reference", reference, "--normalize", "gap"];
  const { stdout, stderr } = await assay(
    ["import", "-", ...flags, "--floor", "-1", "--private", "--entry", "Mine"],
    {
      env: { ASSAY_URL: portal.url, ASSAY_TOKEN: portal.adminToken },
      input: "entry;task;run;score\r\nA;t;1;80,0\r\n",
    },
  );
  expect(stdout, stderr).toMatch(/^Mine +new, private +1 +1\/1 +0\.500$/m);
  expect(stdout).toContain(`publish it at ${portal.url}/entries/`);
  expect((await board("gaps")).entries).toEqual([]);
});

test("a key in a name never leaves the machine", async () => {
  let sent = "";
  const { url } = await serve(async (request, response) => {
    for await (const chunk of request) sent += chunk;
    reply(response, { status: 400, code: "invalid", detail: "Seen." }, 400);
  });
  const table = csv(`Scout sk-proj-${"Zq8x".repeat(12)},/home/hana/t,1,1,`);
  const reference = file("reference.csv", "task,reference\n/home/hana/t,1");
  await run(["import", table, "--benchmark", "new", "--create", "--reference", reference], {
    ASSAY_URL: url,
  });
  expect(sent).toContain("Scout");
  expect(sent).not.toMatch(/Zq8x|hana/);
});

test("bad input exits 2, and an outage exits 1 and says that a repeat is safe", async () => {
  const good = ["import", csv("A,t,1,1,"), "--benchmark", "starter"];
  expectError(await run(["import", "missing.csv", "--benchmark", "starter"]), 2, /does not exist/);
  expectError(await run([...good, "--name", "Mine"]), 2, /needs --create.*--entry/);
  expectError(await run([...good, "--create", "--floor", "low"]), 2, /must be a number/);
  expectError(await run(good), 2, /no task "t"/);
  expectError(await run(good, { ASSAY_URL: (await refusing(503)).url }), 1, /Repeating an import is safe/);
});

test("a pushed benchmark is created once, and a dry run or a refusal stores nothing", async () => {
  const push = ["benchmark", "push", "examples/benchmarks/report"];
  expect((await run([...push, "--dry-run"])).stdout).toMatch(/^Would create .*\nTasks +1 new; 1 to upload\n/);
  expectError(await run([...push, "--tasks", "short-tour"]), 2, /did you mean "short-tours"/);
  await expect(board("report")).rejects.toThrow(/no benchmark/);

  const { stdout, stderr } = await run([...push, "--no-show-instructions"]);
  expect(stdout, stderr).toContain(`Board   ${portal.url}/benchmarks/report`);
  expect(await json(push)).toMatchObject({ changed: false, uploaded: [], benchmark: { edition: 1 } });
  const params = { slug: "report", task: "short-tours" };
  expect(await api("GET /benchmarks/{slug}/tasks/{task}", { params })).toMatchObject({
    instructionWithheld: true,
  });
});
