import { openAsBlob } from "node:fs";
import { mkdir } from "node:fs/promises";
import path from "node:path";
import { needsForce, type PushReport } from "@/lib/contracts/api/pushes";
import { slugSchema } from "@/lib/contracts/common";
import { Refusal } from "@/lib/contracts/errors";
import { asksModels } from "@/lib/contracts/graders";
import { readCheckout } from "@/lib/formats/checkouts";
import { namesJudges } from "@/lib/formats/checkouts/choose";
import { freezeTask, type FrozenTask } from "@/lib/formats/checkouts/freeze";
import type { CheckoutOptions, CheckoutPlaces } from "@/lib/formats/checkouts/types";
import { formatBytes, quote } from "@/lib/formats/wording";
import type { Api } from "./api";

export interface PushOptions extends CheckoutOptions {
  as?: string;
  name?: string;
  lab?: string;
  showInstructions?: boolean;
  force?: boolean;
  note?: string;
  dryRun?: boolean;
}

export type Pushed = PushReport & { dryRun: boolean; uploaded: string[] };

export type ReportProgress = (line: string) => void;

const refuse = (message: string) => new Refusal("invalid", message);

export async function prepare(
  { scratch, ...places }: CheckoutPlaces,
  options: PushOptions,
  progress: ReportProgress,
) {
  const folders = path.join(scratch, "tasks");
  await mkdir(folders);
  const checkout = await readCheckout({ ...places, scratch: folders }, options);
  const slug = options.as ?? checkout.slug;
  if (!slugSchema.safeParse(slug).success)
    throw refuse(`The folder's name, ${quote(slug)}, cannot be a benchmark's slug. Give one with --as.`);

  const tasks: FrozenTask[] = [];
  for (const task of checkout.tasks) {
    progress(`Bundling ${task.slug} (${tasks.length + 1} of ${checkout.tasks.length})`);
    tasks.push(await freezeTask(task, path.join(scratch, "bundles")));
  }
  if (namesJudges(options) && !tasks.some(({ spec }) => asksModels(spec.grader)))
    throw refuse(
      "No model judges any of these tasks. Leave out --judge, --manuscript-reviewer and --judge-budget.",
    );
  return { checkout, slug, tasks };
}

export const pushNotices = ({ checkout, tasks }: Awaited<ReturnType<typeof prepare>>) => [
  ...checkout.notices,
  ...tasks.flatMap(({ slug, bundle }) => bundle.notices.map((notice) => `${slug}: ${notice}`)),
];

export async function upload(api: Api, tasks: FrozenTask[], progress: ReportProgress): Promise<void> {
  for (const [index, { slug, bundle }] of tasks.entries()) {
    progress(`Uploading ${slug}, ${formatBytes(bundle.archiveBytes)} (${index + 1} of ${tasks.length})`);
    await api("POST /task-uploads", { query: { task: slug }, archive: await openAsBlob(bundle.archivePath) });
  }
}

/** Whatever the portal would refuse, it refuses before any file is sent. */
export async function pushCheckout(
  api: Api,
  places: CheckoutPlaces,
  options: PushOptions,
  progress: ReportProgress,
): Promise<Pushed> {
  const prepared = await prepare(places, options, progress);
  const { checkout, slug, tasks } = prepared;
  const { name, lab, force, note, dryRun = false } = options;
  const params = { slug };
  const request = {
    ...{ manifest: checkout.manifest, about: checkout.about, name, lab, force, note },
    ...(slug !== checkout.slug && { from: slugSchema.safeParse(checkout.slug).data }),
    partial: options.tasks !== undefined,
    showInstructions: options.showInstructions,
    publicInstructions: checkout.publicInstructions,
  };
  const named = tasks.map(({ slug, bundle: { hash } }) => ({ slug, hash }));
  const finish = (report: PushReport, uploaded: string[]): Pushed => ({
    ...{ ...report, dryRun, uploaded },
    notices: [...pushNotices(prepared), ...report.notices],
  });

  const described = named.map((task, index) => ({ ...task, spec: tasks[index]!.spec }));
  const check = await api("POST /benchmarks/{slug}/push/check", {
    params,
    body: { ...request, tasks: described },
  });
  if (dryRun) return finish(check, []);
  if (check.affected.length > 0 && !force) throw needsForce(check.affected);

  const missing = tasks.filter(({ slug }) => check.missing.includes(slug));
  await upload(api, missing, progress);
  const report = await api("POST /benchmarks/{slug}/push", { params, body: { ...request, tasks: named } });
  return finish(report, check.missing);
}
