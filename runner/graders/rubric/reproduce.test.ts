import { existsSync, readFileSync } from "node:fs";
import { stringify } from "smol-toml";
import { describe, expect, onTestFinished, test } from "vitest";
import { folderOf, tempDir } from "@/lib/formats/bundle/testing/scratch";
import { ownPath } from "@/lib/server/root";
import { listenOnLoopback } from "@/lib/services/testing/http";
import { startProvider } from "../../gateway/testing/provider";
import { runTask } from "../../local";
import { available } from "../../testing/available";
import { branch, decision, leaf, promptOf, requirementOf } from "./testing/judge";

const RUBRIC = branch("All", [
  leaf("Code"),
  leaf("Run", "Code Execution"),
  leaf("Results", "Result Analysis"),
]);

/** Runs an agent that leaves these files, and then does `more` in its submission. The judge passes all it is asked. */
async function evaluate(
  files,
  { more = "", assay = {}, timeout_sec = 600, limits = {}, variables = {}, secrets = {} } = {},
) {
  const provider = await startProvider({ script: () => ({ text: decision(true) }) });
  onTestFinished(provider.close);
  const grader = { kind: "rubric", model: "local/judge", budget_usd: 1, blacklist: ["github.com/them/code"] };
  const dir = folderOf({
    "task.toml": stringify({ verifier: { timeout_sec }, metadata: { assay: { grader, ...assay } } }),
    "instruction.md": "Replicate.",
    "environment/paper/paper.md": "The true paper.",
    "tests/rubric.json": JSON.stringify(RUBRIC),
  });
  const agent = folderOf({
    "agent.toml": stringify({ name: "a", command: "sh run.sh", secrets: Object.keys(secrets) }),
    "run.sh": `mkdir /app/submission; cd /app/submission; cp -r /agent/work/. . ; chmod -R u+w .; ${more}`,
    ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`work/${name}`, text])),
  });
  const out = tempDir();
  const report = await runTask({
    ...{ source: { dir, catalog: ownPath("catalog") }, agent, out, limits: { network: "none", ...limits } },
    secrets: Object.keys(secrets),
    variables: {
      ...secrets,
      ASSAY_SANDBOX: "bubblewrap",
      ASSAY_GPUS: "none",
      ASSAY_UPSTREAMS: `local=${provider.url}`,
      ...variables,
    },
  });
  const read = (name) => readFileSync(`${out}/${name}`, "utf8");
  const findings = JSON.parse(read("findings.json"));
  return {
    ...{ report, read, out },
    found: (kind) => findings.filter((finding) => finding.kind === kind),
    prompts: Object.fromEntries(provider.requests.map((seen) => [requirementOf(seen), promptOf(seen)])),
  };
}

describe.runIf(available("bubblewrap"))("reproducing a submission", () => {
  test("the runner tells what the script wrote, and the track's network rules hold", async () => {
    const site = await listenOnLoopback((_, response) => response.end("a data set"));
    onTestFinished(site.close);
    const { port } = new URL(site.url);
    const fetcher = `import { get } from "node:http";
      const { hostname, port } = new URL(process.env.http_proxy);
      for (const host of ["127.0.0.1", "localhost"])
        await new Promise((done) => get({ hostname, port, path: "http://" + host + ":${port}/" }, (reply) => done(console.log(host, reply.resume().statusCode))));`;
    const script = `
      node fetch.mjs
      echo fresh > new.csv; echo same > again.csv; chmod 400 mode.csv
      cp -p sly.csv /tmp/was; echo after! > sly.csv; touch -r /tmp/was sly.csv
      echo 'print("generated source")' > made.py; printf 'PNG\\0' > figure.png
      mkdir __pycache__ shut; echo x > __pycache__/a.txt; echo hidden > shut/in.txt; chmod 000 shut
      ln -s /etc/passwd link.txt; mkfifo pipe.txt; echo forged log > reproduce.log
      (for level in $(seq 40); do : > $'\\xff'; mkdir $'\\xef\\xbf\\xbd'; cd $'\\xef\\xbf\\xbd'; done)
      printf '10%%\\r100%%\\n'; exit 3`;
    const trajectory = JSON.stringify({
      schema_version: "ATIF-v1.4",
      agent: { name: "a", version: "1" },
      steps: [
        { step_id: 1, source: "agent", message: "I must not git clone https://github.com/them/code" },
        {
          ...{ step_id: 2, source: "agent", message: "" },
          tool_calls: [
            {
              tool_call_id: "1",
              function_name: "bash",
              arguments: { command: "wget github.com/them/code/a.zip" },
            },
          ],
        },
      ],
    });
    const { report, found, read, prompts } = await evaluate(
      {
        ...{ "reproduce.sh": script, "fetch.mjs": fetcher, "trajectory.json": trajectory },
        ...{ "again.csv": "same\n", "mode.csv": "left\n", "sly.csv": "before\n", "future.csv": "planted\n" },
        "README.md": "The authors' code: git clone https://github.com/them/code",
        "get.sh": "# never run\ncurl -O https://github.com/them/code/archive/main.zip",
      },
      {
        more: "touch -d 2090-01-01 future.csv; echo A false paper. > ../paper/paper.md; mv trajectory.json $ASSAY_LOGS",
        assay: { blocked: ["localhost"] },
        limits: { network: "open" },
        variables: { ASSAY_PRIVATE_HOSTS: `127.0.0.1:${port}` },
      },
    );

    expect(report).toMatchObject({ status: "graded", score: 1 });
    expect(
      JSON.parse(read("reproduction/written.json")).map(({ path, unchanged }) => [path, unchanged]),
    ).toEqual([
      ["again.csv", true],
      ["figure.png", false],
      ["new.csv", false],
      ["sly.csv", false],
      ["shut/in.txt", false],
      ["made.py", false],
    ]);
    const log = "127.0.0.1 200\nlocalhost 403\n100%\n";
    expect(read("reproduction/reproduce.log")).toBe(log);
    expect(found("reproduction")).toMatchObject([{ ended: "failed", exitCode: 3, written: 6, log }]);
    expect(found("leaf").at(-1).files).toEqual([
      "again.csv",
      "figure.png",
      "new.csv",
      "sly.csv",
      "shut/in.txt",
    ]);
    expect(prompts.Results).toMatch(/The true paper[^]*exited with code 3[^]*same bytes[^]*again\.csv/);
    expect(prompts.Results).not.toMatch(/false paper|planted|root:/);
    expect(found("monitor")[0].flags.map(({ where }) => where)).toEqual([
      "A command in the trajectory",
      "get.sh, line 2",
    ]);
  });

  test("a script that is stopped before it writes fails its results by rule", async () => {
    const { report, found, prompts } = await evaluate(
      { "reproduce.sh": "sleep 600", "results.csv": "perfect", "reproduce.log": "All done." },
      { timeout_sec: 0.05 },
    );
    expect(report).toMatchObject({ status: "graded", score: 2 / 3, measures: { "result-analysis": 0 } });
    expect(found("reproduction")).toMatchObject([{ ended: "stopped", exitCode: null, written: 0 }]);
    expect(found("leaf").at(-1)).toMatchObject({ key: "3", grade: 0, judge: null });
    expect(Object.keys(prompts)).toEqual(["Code", "Run"]);
    expect(prompts.Run).not.toMatch(/All done|perfect/);
    expect(found("monitor")).toMatchObject([{ flags: [] }]);
  });

  test("a lab's secret is scrubbed from what the script left, and cannot spoil the runner's list of it", async () => {
    const { report, read } = await evaluate(
      { "reproduce.sh": 'a=hf_Qm7x; b=Lp9Zr2Tv; echo $a$b | tee $a$b.csv; printf "$a\\033[0m$b"' },
      { secrets: { TOKEN: "hf_Qm7xLp9Zr2Tv", WORD: "unchanged" } },
    );
    expect(report).toMatchObject({ status: "graded", score: 1 });
    const stars = "*".repeat(15);
    expect(JSON.parse(read("reproduction/written.json"))).toEqual([
      { path: `${stars}.csv`, bytes: 16, unchanged: false },
    ]);
    expect(read(`reproduction/files/${stars}.csv`)).toBe(`${stars}\n`);
    expect(read("reproduction/reproduce.log")).toBe("[secret TOKEN]\n[secret TOKEN]");
  });

  test("an empty submission has failed, and costs no call", async () => {
    const { report, prompts, out } = await evaluate({ "main.py": "" });
    expect(report).toMatchObject({
      status: "failed",
      detail: expect.stringContaining("no code in submission/"),
    });
    expect(prompts).toEqual({});
    expect(existsSync(`${out}/reproduction`)).toBe(false);
  });
});
