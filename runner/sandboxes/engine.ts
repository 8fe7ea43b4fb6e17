import { messageOf } from "@/lib/contracts/errors";
import { hostCeilings, NO_PROXIES, ulimitOptions } from "./engine-defaults";
import { runProgram } from "./program";

export type EngineName = "podman" | "docker";

const PULL_TIMEOUT_SEC = 30 * 60;

/** Podman or Docker, with the options that it needs on this host. */
export class Engine {
  constructor(
    readonly name: EngineName,
    readonly options: readonly string[] = [],
  ) {}

  call(args: readonly string[], bounds?: Parameters<typeof runProgram>[2]): Promise<string> {
    return runProgram(this.name, [...this.options, ...args], bounds);
  }

  /** Podman's `rm` would first ask the container to stop, and wait ten seconds. */
  get removal(): string[] {
    return ["rm", "--force", "--volumes", ...(this.name === "podman" ? ["--time", "0"] : [])];
  }

  /** Podman's cached layers would be images that no bound counts, and its own format has no SHELL. */
  get buildOptions(): string[] {
    return this.name === "podman"
      ? [
          "--layers=false",
          "--format=docker",
          "--pull-never",
          "--http-proxy=false",
          ...ulimitOptions(hostCeilings()),
        ]
      : Object.keys(NO_PROXIES).flatMap((name) => ["--build-arg", `${name}=`]);
  }

  async remove(container: string, tries = 3): Promise<void> {
    try {
      await this.call([...this.removal, container]);
    } catch (error) {
      // Podman 4 races with its own clean-up of a container that has just ended.
      if (tries > 1 && /resource busy/i.test(messageOf(error))) return this.remove(container, tries - 1);
      if (!/no such container/i.test(messageOf(error))) throw error;
    }
  }

  async removeLabelled(label: string): Promise<void> {
    const found = await this.call(["ps", "--all", "--quiet", "--filter", `label=${label}`]);
    for (const container of found.split("\n").filter(Boolean)) await this.remove(container);
  }

  async ensureImage(image: string, { signal, timeoutSec = PULL_TIMEOUT_SEC }: PullBounds): Promise<void> {
    if (!/^[a-z0-9][\w.:@/-]*$/i.test(image)) throw new Error(`"${image}" is not the name of an image.`);
    try {
      await this.call(["image", "inspect", "--format", "{{.Id}}", image], { signal });
    } catch (cause) {
      // This is Podman's prefix for an image that was built or imported here: no registry has it.
      if (image.startsWith("localhost/"))
        throw new Error(`The image ${image} is not on this host.`, { cause });
      await this.call(["pull", "--quiet", image], { signal, timeoutSec }).catch((error: unknown) => {
        throw new Error(`The image ${image} could not be pulled: ${messageOf(error)}`, { cause: error });
      });
    }
  }
}

interface PullBounds {
  signal?: AbortSignal;
  timeoutSec?: number;
}
