import { existsSync } from "node:fs";
import { measure } from "../files/measure";
import type { Owner } from "../files/owner";
import type { Watched } from "../limits/watch";
import type { ContainerHost } from "./container";
import { runProgram } from "./program";
import { isRoot, type SandboxSettings } from "./sandbox";

/** What package managers need. An engine's usual set also has raw sockets, device files, chroot and more. */
const CAPABILITIES = ["CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "SETGID", "SETUID"];
const IDS = 65_536;
const BOUNDS = { timeoutSec: 600 };

/** Root in a container that it can write to, and the care of the files that it leaves under other users' ids. */
export class ContainerRoot {
  /** Rootless engines have a user namespace already, and Docker can have one only for all its containers. */
  private readonly mapsIds: boolean;

  constructor(
    private readonly host: ContainerHost,
    private readonly settings: Pick<SandboxSettings, "firstMappedId">,
    /** A trusted image, with the options that it runs by. */
    private readonly helper: string[],
  ) {
    this.mapsIds = host.engine.name === "podman" && !host.rootless && isRoot();
  }

  get options(): string[] {
    const range = `0:${this.settings.firstMappedId}:${IDS}`;
    return [
      "--user=0:0",
      ...CAPABILITIES.map((name) => `--cap-add=${name}`),
      ...(this.mapsIds ? [`--uidmap=${range}`, `--gidmap=${range}`] : []),
    ];
  }

  /** Under a rootless engine, the runner's files are root's already. */
  async give(folders: string[]): Promise<void> {
    const id = this.mapsIds ? this.settings.firstMappedId : 0;
    if (!this.host.rootless) await this.chown({ uid: id, gid: id }, folders);
  }

  /** A runner that is not root could neither read nor remove them. Nothing may be running in the folders. */
  async takeBack(given: string[]): Promise<void> {
    const folders = given.filter(existsSync);
    if (isRoot() || folders.length === 0) return;
    const [uid = 0, gid = 0] = [process.getuid?.(), process.getgid?.()];
    const search = [...folders, "!", "-user", String(uid), "-print", "-quit"];
    if ((await runProgram("find", search, BOUNDS).catch(() => "unreadable")) === "") return;
    await this.chown(this.host.rootless ? { uid: 0, gid: 0 } : { uid, gid }, folders);
  }

  /** What a container has written outside its mounts. */
  async watchLayer(container: string): Promise<Watched["layer"]> {
    const inspect = (...args: string[]) => this.host.engine.call(["inspect", ...args, container], BOUNDS);
    const folder = await inspect("--format", "{{.GraphDriver.Data.UpperDir}}").catch(() => "");
    if (folder.startsWith("/") && existsSync(folder)) return (maxEntries) => measure([folder], maxEntries);
    return async () => {
      const bytes = Number(await inspect("--size", "--format", "{{.SizeRw}}")) || 0;
      return { bytes, entries: 0, bottomless: false };
    };
  }

  /** The program, unlike a walk by paths, copes with any depth of folders. */
  async chown({ uid, gid }: Owner, folders: string[]): Promise<void> {
    if (folders.length === 0) return;
    const { engine, rootless } = this.host;
    const args = ["-hR", `${uid}:${gid}`, ...folders];
    if (isRoot()) return void (await runProgram("chown", args, BOUNDS));
    if (engine.name === "podman" && rootless && process.platform === "linux")
      return void (await engine.call(["unshare", "chown", ...args], BOUNDS));
    const mounts = folders.flatMap((folder) => ["--volume", `${folder}:${folder}`]);
    await engine.call(
      ["run", "--rm", ...this.options, ...mounts, "--entrypoint", "chown", ...this.helper, ...args],
      BOUNDS,
    );
  }
}
