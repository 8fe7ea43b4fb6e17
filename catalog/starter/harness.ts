import { execFile } from "node:child_process";
import { cp, mkdir, mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { z } from "zod";
import prepare from "./prepare.mjs";

export const TASKS_FOLDER = join(import.meta.dirname, "tasks");

const rewardSchema = z.record(z.string(), z.number().nullable());

type Reward = z.infer<typeof rewardSchema>;
export type Measured = Record<"baseline" | "reference", Reward>;

export async function taskSlugs(): Promise<string[]> {
  const entries = await readdir(TASKS_FOLDER, { withFileTypes: true });
  return entries
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name)
    .sort();
}

async function shell(args: string[], cwd: string, variables: Record<string, string>): Promise<string> {
  const { stdout } = await promisify(execFile)("sh", args, { cwd, env: { ...process.env, ...variables } });
  return stdout;
}

/** A prepared task in a scratch folder, run with no sandbox: for the project's own code only. */
export class ScratchTask {
  readonly dir: string;

  private constructor(private readonly root: string) {
    this.dir = join(root, "task");
  }

  static async open(slug: string): Promise<ScratchTask> {
    // The space keeps every script honest about quoting its paths.
    const task = new ScratchTask(await mkdtemp(join(tmpdir(), "assay starter-")));
    try {
      await cp(join(TASKS_FOLDER, slug), task.dir, { recursive: true });
      await prepare(slug, task.dir);
      return task;
    } catch (error) {
      await task.close();
      throw error;
    }
  }

  close(): Promise<void> {
    return rm(this.root, { recursive: true, force: true });
  }

  async newWorkspace(): Promise<string> {
    const workspace = join(await mkdtemp(join(this.root, "run-")), "workspace");
    await cp(join(this.dir, "environment"), workspace, { recursive: true });
    return workspace;
  }

  /** Runs a command as the runner runs an agent's, and returns what it printed. */
  async run(workspace: string, command: string, { cwd = workspace, seed = 0 } = {}): Promise<string> {
    const logs = join(workspace, "../agent-logs");
    await mkdir(logs, { recursive: true });
    return shell(["-c", command], cwd, {
      ASSAY_WORKSPACE: workspace,
      ASSAY_INSTRUCTION: join(this.dir, "instruction.md"),
      ASSAY_SEED: String(seed),
      ASSAY_LOGS: logs,
    });
  }

  solve(workspace: string): Promise<string> {
    return shell([join(this.dir, "solution/solve.sh")], workspace, { ASSAY_WORKSPACE: workspace });
  }

  async grade(workspace: string): Promise<{ reward: Reward; log: string }> {
    const logs = await mkdtemp(join(this.root, "verifier-"));
    const log = await shell([join(this.dir, "tests/test.sh")], workspace, {
      ASSAY_WORKSPACE: workspace,
      ASSAY_TESTS: join(this.dir, "tests"),
      ASSAY_VERIFIER_LOGS: logs,
    });
    return { reward: rewardSchema.parse(JSON.parse(await readFile(join(logs, "reward.json"), "utf8"))), log };
  }
}

/** Runs a task's baseline and its reference solution, each in a fresh workspace, through its grader. */
export async function measureTask(slug: string): Promise<Measured> {
  const task = await ScratchTask.open(slug);
  try {
    const [plain, solved] = [await task.newWorkspace(), await task.newWorkspace()];
    await task.run(plain, "node kit/run.mjs");
    await task.solve(solved);
    return { baseline: (await task.grade(plain)).reward, reference: (await task.grade(solved)).reward };
  } finally {
    await task.close();
  }
}
