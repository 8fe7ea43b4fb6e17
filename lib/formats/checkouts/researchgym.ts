import { cp, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { slugSchema } from "@/lib/contracts/common";
import { Refusal } from "@/lib/contracts/errors";
import { datasetVariable, ISOLATIONS } from "@/lib/contracts/task";
import { Known } from "../catalog/known";
import type { DescribedTask } from "../catalog/tasks";
import { fieldsOf } from "../json";
import { decodeText } from "../text";
import { readBlockedSites } from "./blocked-sites";
import { chooseBenchmark, chooseTasks } from "./choose";
import { copyFrom, existsIn, foldersIn, readFrom } from "./files";
import { openHosted } from "./hosted";
import type { CheckoutOptions, CheckoutReader } from "./types";
import { writeTaskToml } from "./write-task";

const TASKS = "tasks/test";
const [DESCRIPTION, HINT, BLOCKED] = ["task_description.md", "idea_hint.txt", "blocked_urls.yaml"];
const [REQUIREMENTS, INSTALL, NOTES] = ["requirements.txt", "install.sh", "notes.md"];
/** The blocked addresses name the paper whose method is withheld. */
const WITHHELD = [HINT, BLOCKED, REQUIREMENTS, INSTALL];
const MAX_TEXT_BYTES = 512 * 1024;

const place = z.string().regex(/^\w[\w/-]*$/);
const hostingSchema = z.strictObject({
  install_timeout_sec: z.number(),
  grader_timeout_sec: z.number(),
  never_blocked: z.array(z.string()),
  blocked_with: z.record(z.string(), z.array(z.string())),
  tasks: z.record(
    slugSchema,
    z.strictObject({
      isolation: z.enum(ISOLATIONS),
      outputs: z.array(place),
      datasets: z.record(slugSchema, place).default({}),
    }),
  ),
});

interface Plan {
  checkout: string;
  /** The catalog's `hosting/` folder. */
  ours: string;
  hosting: z.output<typeof hostingSchema>;
  mappings: Record<string, unknown>;
  lacks: (dataset: string) => boolean;
}

export const researchGymReader: CheckoutReader = {
  what: "a checkout of ResearchGym",
  recognizes: async (dir) =>
    (await existsIn(dir, "run_agent.py")) && (await foldersIn(dir, TASKS)).length > 0,

  async read({ dir, scratch, catalog }, options) {
    const hosted = await openHosted(catalog, chooseBenchmark(["researchgym"], options));
    const hosting = await hosted.data("tasks.toml", hostingSchema);
    const mappings = fieldsOf(JSON.parse(await readFile(path.join(hosted.dir, "reports.json"), "utf8")));
    const plan = { checkout: dir, ours: hosted.dir, hosting, mappings, lacks: lacking(hosting, options) };
    const tasks = [];
    const notices = [];
    for (const task of chooseTasks(hosted.tasks, options)) {
      const to = path.join(scratch, task.slug);
      notices.push(...(await writeTask(plan, task, to)));
      tasks.push({ slug: task.slug, dir: to });
    }
    return { slug: hosted.slug, manifest: hosted.manifest, tasks, notices };
  },
};

function lacking({ tasks }: Plan["hosting"], { withoutDatasets = [] }: CheckoutOptions): Plan["lacks"] {
  const names = Object.values(tasks).flatMap(({ datasets }) => Object.keys(datasets));
  const known = new Known("data set", ["all", ...names]);
  const problem = withoutDatasets.map((name) => known.problem(name)).find(Boolean);
  if (problem) throw new Refusal("invalid", `--without-dataset: ${problem}.`);
  return (dataset) => withoutDatasets.includes("all") || withoutDatasets.includes(dataset);
}

/** Gives what the maintainer should know of it. */
async function writeTask(plan: Plan, task: DescribedTask, to: string): Promise<string[]> {
  const { checkout, ours, hosting, mappings, lacks } = plan;
  const { slug } = task;
  const own = hosting.tasks[slug];
  if (!own) throw new Error(`hosting/tasks.toml has no ${slug}.`);
  const from = (name: string) => `${TASKS}/${slug}/${name}`;
  const bytes = (name: string) => readFrom(checkout, from(name), MAX_TEXT_BYTES);
  // Git on Windows checks files out with line ends that a shell cannot run.
  const text = async (name: string) =>
    decodeText(await bytes(name), from(name)).text.replaceAll("\r\n", "\n");
  const put = (name: string, content: string) => writeFile(path.join(to, name), content);

  const leftOut = [...WITHHELD, ...own.outputs, ...Object.values(own.datasets)];
  const skip = (inner: string) =>
    leftOut.includes(inner) || /(^|\/)(__pycache__|\.git|\.venv|\.env)$/.test(inner);
  await copyFrom(checkout, `${TASKS}/${slug}`, path.join(to, "environment"), { skip });
  await copyFrom(checkout, from("grading"), path.join(to, "tests/grading"), {
    skip: (inner) => skip(`grading/${inner}`),
  });
  const notes = [];
  for (const folder of ["common", slug]) {
    await cp(path.join(ours, folder), to, { recursive: true });
    notes.push(await readFile(path.join(to, NOTES), "utf8"));
    await rm(path.join(to, NOTES));
  }

  const description = await text(DESCRIPTION);
  await put(`tests/${DESCRIPTION}`, description);
  for (const folder of ["tests", "environment"]) {
    await rm(path.join(to, folder, "grading/grade.sh"), { force: true });
    await writeFile(path.join(to, folder, "grading/grade.sh"), await text("grading/grade.sh"), {
      mode: 0o755,
    });
  }
  await put("hint.md", `${(await text(HINT)).trim()}\n`);
  await put(`install/${REQUIREMENTS}`, await text(REQUIREMENTS));
  if (await existsIn(checkout, from(INSTALL))) await put("install/upstream.sh", await text(INSTALL));

  const listed = readBlockedSites(await bytes(BLOCKED), from(BLOCKED));
  const open = listed.filter((site) => hosting.never_blocked.includes(site));
  const blocked = listed
    .filter((site) => !open.includes(site))
    .flatMap((site) => [site, ...(hosting.blocked_with[site] ?? [])]);
  const datasets = Object.entries(own.datasets).filter(([name]) => !lacks(name));
  const places = datasets.map(([, at]) => `\`${at}\``).join(", ");
  const closing = [
    ...(datasets.length > 0 ? [`These are provided, read-only: ${places}.`] : []),
    "Some sites are blocked whole, as they hold the method that you are to find for yourself.\n",
  ];
  await put("instruction.md", `${description.trimEnd()}\n\n${notes.join("")}\n${closing.join(" ")}`);

  const link = ([name, at]: [string, string]) =>
    `mkdir -p ${path.posix.dirname(at)} && ln -s "$${datasetVariable(name)}" ${at}`;
  await writeTaskToml(to, task, {
    assay: {
      ...{ isolation: own.isolation, trusts_logs: true, grade_checkpoints: true, blocked },
      install: `sh ${INSTALL}`,
      datasets: datasets.map(([name]) => name),
      setup: datasets.map(link).join(" && ") || null,
      grader: { kind: "report", ...fieldsOf(mappings[slug]) },
    },
    verifier: { timeout_sec: hosting.grader_timeout_sec },
    environment: { build_timeout_sec: hosting.install_timeout_sec },
  });

  const needed = datasets.map(([name]) => name).join(", ");
  return [
    ...(needed ? [`${slug} waits for a runner whose ASSAY_DATASETS lists ${needed}.`] : []),
    ...open.map((site) => `${slug} blocks a page of ${site}, which stays open for the model weights there.`),
  ];
}
