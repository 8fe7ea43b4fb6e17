import path from "node:path";
import type { Command } from "commander";
import type { Api } from "@/lib/client/api";
import type { DraftView, SavedDraft } from "@/lib/contracts/api/drafts";
import { TASK_LIMITS, type BundleLimits } from "@/lib/contracts/bundle-limits";
import { slugSchema } from "@/lib/contracts/common";
import { PROPOSAL_LIMITS } from "@/lib/contracts/draft-limits";
import { Refusal } from "@/lib/contracts/errors";
import { TASK_MANIFEST } from "@/lib/contracts/task";
import { quote } from "@/lib/formats/wording";
import { parseSlug } from "../arguments";
import { connectWithToken } from "../portal/connect";
import { everyItem } from "../portal/pages";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice, printResult } from "../terminal/output";

interface Options extends JsonOption {
  benchmark: string;
  task?: string;
  replace?: boolean;
}

function slugFor(place: string, { task }: Options): string {
  const name = task ?? path.basename(path.resolve(place)).replace(/\.(zip|tar|tgz|tar\.gz)$/i, "");
  if (slugSchema.safeParse(name).success) return name;
  throw new Refusal("invalid", `The name ${quote(name)} cannot be a task's slug. Give one with --task.`);
}

interface Sending {
  task: string;
  noun: string;
  limits: BundleLimits;
  /** The draft or proposal that is there already. */
  existing: string | null | undefined;
  create(archive: Blob): Promise<SavedDraft>;
}

async function send(api: Api, place: string, { replace }: Options, sending: Sending): Promise<SavedDraft> {
  const { task, noun, limits, existing: id } = sending;
  if (id && !replace)
    throw new Refusal(
      "conflict",
      `There is already ${noun} of "${task}". To put these files in place of its own, edits in the browser included, add --replace.`,
    );
  const old = id ? await api("GET /task-drafts/{id}", { params: { id } }) : null;
  const [{ withArchive }, { readTask }] = await Promise.all([
    import("../submissions/archive"),
    import("@/lib/formats/task-manifest"),
  ]);
  const upload = (archive: Blob) =>
    old
      ? api("PUT /task-drafts/{id}/archive", { params: { id: old.id }, query: { hash: old.hash }, archive })
      : sending.create(archive);
  const read = (bundle: Parameters<typeof readTask>[0]) => readTask(bundle, task);
  const saved = await withArchive(place, upload, { noun, manifest: TASK_MANIFEST, limits, read });
  saved.notices.forEach(notice);
  for (const problem of saved.problems) notice(`It cannot be published as it is. ${problem}`);
  return saved;
}

function report(draft: DraftView, url: string, { json }: Options): Promise<void> {
  const { task, benchmark, state, hash, check } = draft;
  const checking = check === "running" ? ", and its check is running" : "";
  const line = `${task} for ${benchmark.name}, version ${hash.slice(0, 12)}: ${state}${checking}`;
  return printResult(json, { ...draft, url }, [line, url]);
}

async function upload(place: string, options: Options & { check?: boolean }): Promise<void> {
  const [{ benchmark }, task] = [options, slugFor(place, options)];
  const { api, url } = await connectWithToken();
  const tasks = await everyItem((paging) => api("GET /tasks", { query: { benchmark, ...paging } }));
  const existing = tasks.find(
    (row) => row.task === task && (row.state === "draft" || row.state === "checked"),
  );
  const saved = await send(api, place, options, {
    ...{ task, noun: "a draft", limits: TASK_LIMITS, existing: existing?.draftId },
    create: (archive) => api("POST /task-drafts/upload", { query: { benchmark, task }, archive }),
  });
  const { id, hash } = saved;
  const page = `${url}/maintainers/tasks/${id}`;
  if (!options.check) return report(saved, page, options);
  const checked = await api("POST /task-drafts/{id}/check", { params: { id }, body: { hash } }).catch(
    (error: unknown) => {
      notice(`The draft is saved: ${page}`);
      throw error;
    },
  );
  return report({ ...saved, ...checked }, page, options);
}

async function propose(place: string, options: Options & { lab?: string; note?: string }): Promise<void> {
  const [{ benchmark, note }, task] = [options, slugFor(place, options)];
  const { api, url } = await connectWithToken();
  const { labs } = await api("GET /me", {});
  const lab = options.lab ?? (labs.length === 1 ? labs[0]!.slug : undefined);
  if (!lab) throw new Refusal("invalid", "Tasks are proposed by labs. Name yours with --lab.");
  const proposals = await everyItem((query) =>
    api("GET /labs/{slug}/task-proposals", { params: { slug: lab }, query }),
  );
  const existing = proposals.find(
    (row) =>
      row.benchmark.slug === benchmark && row.task === task && ["proposed", "declined"].includes(row.state),
  );
  if (existing && options.replace && note) notice("The proposal keeps its first note.");
  const saved = await send(api, place, options, {
    ...{ task, noun: "a proposal", limits: PROPOSAL_LIMITS, existing: existing?.id },
    create: (archive) =>
      api("POST /task-proposals/upload", { query: { benchmark, task, lab, note }, archive }),
  });
  return report(saved, `${url}/labs/${lab}/proposals/${saved.id}`, options);
}

const sending = (command: Command, noun: string) =>
  command
    .argument("<path>", "a task's folder, or a zip or tar.gz of it")
    .requiredOption("--benchmark <slug>", "the benchmark that it is for", parseSlug)
    .option("--task <slug>", "the task's slug (default: the folder's name)", parseSlug)
    .option("--replace", `if the task has a ${noun} already, replace its files`)
    .addOption(jsonOption());

export function addTaskUpload(task: Command): void {
  sending(task.command("upload"), "draft")
    .description("As a maintainer, make a draft of a task. No board changes")
    .option("--check", "also start its check on the portal's runners")
    .addHelpText("after", examples("assay task upload my-task --benchmark starter --replace --check"))
    .action(upload);
}

export function addTaskPropose(task: Command): void {
  sending(task.command("propose"), "proposal")
    .description("As a lab, send a task to the maintainers for review")
    .option("--lab <slug>", "your lab (default: the token's)", parseSlug)
    .option("--note <text>", "a word to the maintainers")
    .addHelpText("after", examples('assay task propose my-task --benchmark starter --note "From our paper"'))
    .action(propose);
}
