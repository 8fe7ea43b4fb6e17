import { mkdir } from "node:fs/promises";
import path from "node:path";
import { MB } from "@/lib/contracts/amounts";
import { fullImageName } from "@/lib/contracts/sources";
import { withBases } from "@/lib/formats/dockerfile";
import { isWithin } from "@/lib/formats/paths";
import { type Performance, timed } from "../attempt/performance";
import type { Task } from "../attempt/task";
import { handOver } from "../files/owner";
import { build, nameFor } from "./build";
import { copyInto, makeFolder } from "./copy";
import { leftName } from "./left";
import { lendNode } from "./node";
import type { Image, ImageStore } from "./store";
import type { Substitutes } from "./substitutes";
import { placesFor } from "./system";

/** Lends `work` the task as its image has it: that image's files in its working folder are the starting files. */
export async function withImage<T>(
  performance: Performance,
  store: ImageStore,
  task: Task,
  substitutes: Substitutes,
  work: (task: Task) => Promise<T>,
): Promise<T> {
  const { request, sandbox, tasks, timings, signal, dir } = performance;
  const { spec, environment, dockerfile } = task;
  const { name, make } = await timed(timings, "fetchMs", () =>
    sourceOf(performance, store, task, substitutes),
  );

  return store.use(name, { make: () => timed(timings, "fetchMs", make), signal }, async (image, copyOut) => {
    const { workspace, workdir } = placesFor(spec.workdir ?? image.workdir);
    const root = runsAsRoot(performance, task, image);
    const fill = async (start: string) => {
      await mkdir(start, { recursive: true });
      await copyOut(workspace, start);
      const inner = isWithin(workdir, workspace) ? path.relative(workspace, workdir) : "";
      await makeFolder(start, inner);
      if (environment && !dockerfile) await copyInto(start, inner, environment);
      await handOver(start, sandbox.owner);
    };
    const leftAs = spec.inspects === "container" ? leftName(request.attempt) : undefined;
    const admitsImages = !dockerfile && !leftAs;
    const system = {
      workspace,
      workdir,
      root,
      leftAs,
      admitsImages,
      ...(await lendNode(dir, image.searchPath)),
    };
    return tasks.use(`${request.taskVersion} from ${image.id}`, { fill, signal }, (start) =>
      work({ ...task, spec: { ...spec, image: name }, environment: start, system }),
    );
  });
}

/** As in Harbor, a docker_image stands for the Dockerfile beside it, which is then not built. */
async function sourceOf(performance: Performance, store: ImageStore, task: Task, substitutes: Substitutes) {
  const { settings, logs, log, signal } = performance;
  const { spec, dockerfile, environment } = task;
  // Podman would take a short name for any local image that ends in it.
  const rename = (image: string) => substitutes.for(image) ?? fullImageName(image);
  if (spec.image) {
    const name = rename(spec.image);
    return { name, make: () => store.fetch(name, signal) };
  }

  const bases = [];
  for (const base of new Set(dockerfile!.bases.map(({ image }) => rename(image))))
    bases.push(await store.fetch(base, signal));
  const recipe = {
    context: environment!,
    text: withBases(dockerfile!, rename),
    bases,
    timeSec: spec.setupTimeoutSec,
  };
  const name = await nameFor(recipe);
  async function make(): Promise<Image> {
    const found = await store.find(name);
    if (found) logs.note("The task's image was built for an earlier run.");
    if (found) return found;
    await build(performance, store.engine, name, recipe);
    await store
      .evict(settings.imageCacheMb * MB)
      .catch((error: unknown) => log.warn({ err: error }, "Old images could not be removed."));
    return store.fetch(name, signal);
  }
  return { name, make };
}

function runsAsRoot(
  { logs }: Performance,
  { spec, asksForRoot }: Task,
  { user, entrypoint }: Image,
): boolean {
  if (entrypoint.length > 0) logs.note(`The image's ENTRYPOINT, ${entrypoint.join(" ")}, is not run.`);
  if (/^(root|0|)(:|$)/.test(user)) return spec.root ?? false;
  if (asksForRoot || spec.inspects === "container")
    throw new Error(`The task's image has the USER ${user}, and a runner cannot change users within a task.`);
  logs.note(
    `The image's USER is ${user}, so the task runs as the sandbox's own user, and its image is read-only.`,
  );
  return false;
}
