import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folderOf, tempDir } from "@/lib/formats/bundle/testing/scratch";
import { isLfsPointer } from "@/lib/formats/checkouts/files";
import { dataFolderOf } from "@/lib/formats/checkouts/paperbench/papers";
import { loadCatalog } from "@/lib/server/catalog";
import { ownPath } from "@/lib/server/root";
import { usePortal } from "@/lib/services/testing/portal";
import { pushFolder } from "@/lib/services/testing/push";
import { startProvider } from "@/runner/gateway/testing/provider";
import { decision, isChoosing, requirementOf } from "@/runner/graders/rubric/testing/judge";
import { runTask } from "@/runner/local";

const checkout = process.env.ASSAY_PAPERBENCH;
const WHY = "Set ASSAY_PAPERBENCH to a checkout of openai/frontier-evals.";
const catalog = ownPath("catalog");
const portal = usePortal();
const judges = ["local/judge"];

/** A copy of its papers. A text that is only a Git LFS pointer gets a stand-in, which a scripted judge never reads. */
async function papers() {
  const dir = tempDir();
  const copy = path.join(dir, "data/papers");
  cpSync(path.join(checkout, await dataFolderOf(checkout), "papers"), copy, { recursive: true });
  for (const name of readdirSync(copy, { recursive: true }).filter((name) => name.endsWith(".md"))) {
    const file = path.join(copy, name);
    if (isLfsPointer(readFileSync(file))) writeFileSync(file, "A stand-in.");
  }
  return dir;
}

test.for(["paperbench", "paperbench-code-dev"])(
  "%s gets the 20 test papers, and keeps its rows",
  async (benchmark, { skip }) => {
    skip(!checkout, WHY);
    const only = tempDir();
    cpSync(path.join(catalog, benchmark), path.join(only, benchmark), { recursive: true });
    await loadCatalog(portal.ctx, only);
    const scores = async (track) => {
      const { entries } = await portal.visitor.read(`/benchmarks/${benchmark}/leaderboard?track=${track}`);
      return entries.map(({ rank, score }) => [rank, score]);
    };
    const track = benchmark === "paperbench" ? "12h" : "published";
    const before = await scores(track);
    const { tasks } = await pushFolder(portal, await papers(), { benchmark, judges });

    const split = path.join(checkout, await dataFolderOf(checkout), "../experiments/splits/all.txt");
    expect(tasks.map(({ slug }) => slug).sort()).toEqual(
      readFileSync(split, "utf8").trim().split("\n").sort(),
    );
    expect(before).not.toEqual([]);
    expect(await scores(track)).toEqual(before);
  },
);

test(
  "the largest rubric is judged through the runner, each leaf once",
  { timeout: 1_800_000 },
  async ({ skip }) => {
    skip(!checkout, WHY);
    const passes = (requirement) => requirement.length % 3 === 0;
    const calls = { choosing: 0, deciding: 0 };
    const provider = await startProvider({
      script(seen) {
        provider.requests.length = 0;
        calls[isChoosing(seen) ? "choosing" : "deciding"]++;
        return {
          text: isChoosing(seen) ? '{"files": ["1.py", "2.py"]}' : decision(passes(requirementOf(seen))),
        };
      },
    });
    onTestFinished(provider.close);
    const agent = folderOf({
      "agent.toml": 'name = "a"\ncommand = "sh run.sh"',
      "run.sh": `mkdir /app/submission; cd /app/submission; echo "seq 9 > out.csv" > reproduce.sh
      for n in $(seq 30); do seq 100 > $n.py; done`,
    });
    const dir = await papers();
    const report = await runTask({
      ...{ source: { dir, task: "pinn", catalog, judges }, agent },
      limits: { network: "none", gpus: 0, cpus: 1, memoryMb: 1024, diskMb: 256 },
      prices: { "local/judge": { input: 0, output: 0, maxInputTokens: 200_000, maxOutputTokens: 4096 } },
      variables: { ASSAY_GPUS: "none", ASSAY_UPSTREAMS: `local=${provider.url}` },
    });

    const scoreOf = ({ sub_tasks: parts, requirements }) => {
      if (parts.length === 0) return Number(passes(requirements.trim().split("\n")[0]));
      const weight = parts.reduce((sum, part) => sum + part.weight, 0);
      return weight && parts.reduce((sum, part) => sum + part.weight * scoreOf(part), 0) / weight;
    };
    const rubric = JSON.parse(readFileSync(`${dir}/data/papers/pinn/rubric.json`, "utf8"));
    expect(report).toMatchObject({ status: "graded", score: expect.closeTo(scoreOf(rubric), 12) });
    // Its 22 leaves on results have one file to see, so there is none to choose.
    expect(calls).toEqual({ deciding: 1963, choosing: 1963 - 22 });
  },
);
