import { randomUUID } from "node:crypto";
import { z } from "zod";
import { messageOf } from "@/lib/contracts/errors";
import type { Engine } from "../sandboxes/engine";
import { Turns } from "../turns";

/** Images that were built for tasks, tagged by their content. Runners that share an engine share them. */
export const BUILT = "localhost/assay-task";
/** On a built image: how much of its size is its base's. */
export const BASE_BYTES = "assay.base-bytes";

const COPY_TIMEOUT_SEC = 1800;

const description = z
  .object({
    Id: z.string(),
    Size: z.number(),
    Created: z.coerce.date(),
    Config: z.object({
      User: z.string().nullish(),
      WorkingDir: z.string().nullish(),
      Env: z.array(z.string()).nullish(),
      Entrypoint: z.array(z.string()).nullish(),
      Labels: z.record(z.string(), z.string()).nullish(),
    }),
  })
  .transform(({ Id, Size, Created, Config }) => ({
    id: Id,
    bytes: Size,
    ownBytes: Math.max(0, Size - Number(Config.Labels?.[BASE_BYTES] ?? 0)),
    createdMs: Created.getTime(),
    user: Config.User ?? "",
    workdir: Config.WorkingDir ?? "",
    searchPath: Config.Env?.find((each) => each.startsWith("PATH="))?.slice("PATH=".length),
    entrypoint: Config.Entrypoint ?? [],
  }));

export type Image = z.output<typeof description> & { name: string };

/** An engine's images. */
export class ImageStore {
  private readonly uses = new Map<string, { users: number; making: Turns; lastMs: number }>();

  constructor(
    readonly engine: Engine,
    /** What marks this runner's containers, which its next start removes. */
    private readonly label: string,
  ) {}

  /** Null if the engine does not have it. */
  async find(name: string): Promise<Image | null> {
    try {
      return (await this.describe([name]))[0] ?? null;
    } catch (error) {
      if (/no such (image|object)|image not known|failed to find image/i.test(messageOf(error))) return null;
      throw error;
    }
  }

  async fetch(name: string, signal: AbortSignal): Promise<Image> {
    const found = await this.find(name);
    if (found) return found;
    await this.engine.ensureImage(name, { signal });
    return (await this.describe([name]))[0]!;
  }

  async list(repository: string): Promise<Image[]> {
    const listed = await this.engine.call(["images", "--format", "{{.Repository}}:{{.Tag}}", repository]);
    const names = [...new Set(listed.split("\n").filter((name) => name.startsWith(`${repository}:`)))];
    return names.length > 0 ? this.describe(names) : [];
  }

  /** False if a container still uses it. */
  remove(name: string): Promise<boolean> {
    return this.engine.call(["rmi", name], { timeoutSec: 300 }).then(
      () => true,
      () => false,
    );
  }

  /**
   * Lends `work` an image, which `make` is asked for by one attempt at a time. A container that is never started
   * keeps any runner from removing it meanwhile, and lets `copyOut` read its files.
   */
  async use<T>(
    name: string,
    { make, signal }: { make: () => Promise<Image>; signal: AbortSignal },
    work: (image: Image, copyOut: (folder: string, to: string) => Promise<void>) => Promise<T>,
  ): Promise<T> {
    const use = this.uses.get(name) ?? { users: 0, making: new Turns(), lastMs: 0 };
    this.uses.set(name, use);
    use.users++;
    const holder = `assay-${randomUUID()}`;
    try {
      const image = await use.making.take(make, signal);
      const options = ["--pull=never", "--network=none", "--name", holder, "--label", this.label];
      await this.engine.call(["create", ...options, "--entrypoint", "/bin/sh", name], { timeoutSec: 300 });
      return await work(image, (folder, to) => this.copyOut(`${holder}:${folder}/.`, to, signal));
    } finally {
      use.users--;
      use.lastMs = Date.now();
      // A verdict is not lost for this: the runner's next start removes what is left.
      await this.engine.remove(holder).catch(() => undefined);
    }
  }

  /** Past the bound, it removes the built images that were unused for longest, but none that is in use. */
  async evict(maxBytes: number): Promise<void> {
    const lastUse = ({ name, createdMs }: Image) => this.uses.get(name)?.lastMs ?? createdMs;
    const built = (await this.list(BUILT)).sort((a, b) => lastUse(a) - lastUse(b));
    let total = built.reduce((sum, { ownBytes }) => sum + ownBytes, 0);
    for (const { name, ownBytes } of built) {
      if (total <= maxBytes) return;
      if (!this.uses.get(name)?.users && (await this.remove(name))) total -= ownBytes;
    }
  }

  private async describe(names: string[]): Promise<Image[]> {
    const found = z
      .array(description)
      .parse(JSON.parse(await this.engine.call(["image", "inspect", ...names])));
    return found.map((image, index) => ({ ...image, name: names[index]! }));
  }

  private async copyOut(from: string, to: string, signal: AbortSignal): Promise<void> {
    try {
      await this.engine.call(["cp", from, to], { signal, timeoutSec: COPY_TIMEOUT_SEC });
    } catch (error) {
      if (!/could not be found on container|could not find the file/i.test(messageOf(error))) throw error;
    }
  }
}
