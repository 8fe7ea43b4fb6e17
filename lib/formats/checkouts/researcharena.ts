import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { lineSchema, slugSchema } from "@/lib/contracts/common";
import { Refusal } from "@/lib/contracts/errors";
import { GUIDELINES_FILE, stagesSchema } from "@/lib/contracts/graders/review";
import { parseFields } from "../fields";
import { quote } from "../wording";
import { readYaml } from "../yaml";
import { chooseBenchmark, chooseTasks, withJudges } from "./choose";
import { copyFrom, existsIn, readFrom } from "./files";
import { openHosted } from "./hosted";
import type { CheckoutReader } from "./types";
import { subtaskTables, writeTaskToml } from "./write-task";

const SEEDS = "configs/seeds.yaml";
const TEMPLATES = "researcharena/templates";
const FOR_THE_AGENT = ["idea", "plan", "experiment", "paper_writing"].map((name) => `${name}_guidelines.md`);
const FOR_REVIEWERS = "reviewer_guidelines.md";
const MAX_SEEDS_BYTES = 256 * 1024;
/** The catalog's title counts the published panel, and this one is as large as the maintainer makes it. */
const METRIC_TITLE = "Peer review: the mean of the reviewers' overall scores, from 0 to 10";

const methodSchema = z.strictObject({
  topics: z.record(slugSchema, z.string()),
  hardware: z.strictObject({ cpu: z.string(), gpu: z.string() }),
  grader: z.record(z.string(), z.unknown()),
  stages: stagesSchema,
});

const seedsSchema = z.object({
  seeds: z.array(
    z.object({
      name: lineSchema(200),
      conferences: z.array(lineSchema(40)).min(1).max(20),
      platform: z.enum(["cpu", "gpu"]),
      domain: slugSchema,
    }),
  ),
});

export const researchArenaReader: CheckoutReader = {
  what: "a checkout of ResearchArena",
  recognizes: (dir) => existsIn(dir, TEMPLATES),

  async read({ dir, scratch, catalog }, options) {
    const hosted = await openHosted(catalog, chooseBenchmark(["researcharena"], options));
    const { topics, hardware, stages, ...method } = await hosted.data("method.toml", methodSchema);
    const grader = withJudges({ ...method.grader, kind: "review" }, options);
    const template = await readFile(path.join(hosted.dir, "instruction.md"), "utf8");
    const { seeds } = parseFields(
      seedsSchema,
      readYaml(await readFrom(dir, SEEDS, MAX_SEEDS_BYTES), SEEDS),
      SEEDS,
    );

    const tasks = [];
    for (const task of chooseTasks(hosted.tasks, options)) {
      const topic = topics[task.slug] ?? task.spec.title;
      const seed = seeds.find(({ name }) => name.toLowerCase() === topic.toLowerCase());
      if (!seed)
        throw new Refusal(
          "invalid",
          `${SEEDS} has no topic ${quote(topic)}. Leave out ${task.slug}, with --tasks.`,
        );

      const to = path.join(scratch, task.slug);
      const field = `${TEMPLATES}/${seed.domain}`;
      for (const name of FOR_THE_AGENT)
        await copyFrom(dir, `${field}/${name}`, path.join(to, "environment/guidelines", name));
      await copyFrom(dir, `${field}/${FOR_REVIEWERS}`, path.join(to, GUIDELINES_FILE));

      const venues = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(
        seed.conferences.map((name) => name.toUpperCase()),
      );
      const words: Record<string, string> = {
        topic: task.spec.title,
        venues,
        hardware: hardware[seed.platform],
      };
      await writeFile(
        path.join(to, "instruction.md"),
        template.replace(/\{(\w+)\}/g, (_, name: string) => words[name]!),
      );
      const onGpu = seed.platform === "gpu";
      const subtasks = subtaskTables(task).map(({ metrics, ...subtask }) => ({
        ...subtask,
        metrics: metrics.map((metric) => ({ ...metric, title: METRIC_TITLE })),
      }));
      await writeTaskToml(to, task, {
        assay: { isolation: "outputs", ...(!onGpu && { cpu_only: true }), subtasks, stages, grader },
        environment: { gpus: onGpu ? 1 : 0 },
      });
      tasks.push({ slug: task.slug, dir: to });
    }
    return { slug: hosted.slug, manifest: hosted.manifest, tasks, notices: [], publicInstructions: true };
  },
};
