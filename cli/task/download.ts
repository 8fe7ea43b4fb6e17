import { readdir } from "node:fs/promises";
import path from "node:path";
import type { Command } from "commander";
import { TASK_LIMITS } from "@/lib/contracts/bundle-limits";
import { idSchema } from "@/lib/contracts/common";
import { hasCode, Refusal } from "@/lib/contracts/errors";
import { quote } from "@/lib/formats/wording";
import { connectWithToken } from "../portal/connect";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { printResult } from "../terminal/output";

async function requireUnused(dir: string): Promise<void> {
  const isUnused = await readdir(dir).then(
    (names) => names.length === 0,
    (error: unknown) => hasCode(error, "ENOENT"),
  );
  if (!isUnused) throw new Refusal("invalid", `${quote(dir)} is not an empty folder. Name a new one.`);
}

async function download(draft: string, into: string | undefined, { json }: JsonOption): Promise<void> {
  const id = idSchema.safeParse(/([^/?#]*)\/?(?:[?#]|$)/.exec(draft)?.[1]).data;
  if (!id)
    throw new Refusal("invalid", `${quote(draft)} is neither a draft's id nor the address of its page.`);
  const { api } = await connectWithToken();
  const { task, hash } = await api("GET /task-drafts/{id}", { params: { id } });
  const dir = into ?? path.basename(task);
  await requireUnused(dir);
  const { unpackBundle } = await import("@/lib/formats/bundle");
  const { body } = await api("GET /task-drafts/{id}/archive", { params: { id } });
  await unpackBundle(body as AsyncIterable<Uint8Array>, dir, { kind: "task", hash, limits: TASK_LIMITS });
  await printResult(json, { id, task, hash, dir: path.resolve(dir) }, [dir]);
}

export function addTaskDownload(task: Command): void {
  task
    .command("download")
    .description("Save a draft or a proposal as a folder, to keep in git")
    .argument("<draft>", "its id, or the address of its page")
    .argument("[dir]", "a new or empty folder (default: the task's slug)")
    .addOption(jsonOption())
    .addHelpText("after", examples("assay task download ID tasks/my-task"))
    .action(download);
}
