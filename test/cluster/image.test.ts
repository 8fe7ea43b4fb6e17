import { execFile, execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { cpSync, existsSync, mkdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { caller, ok } from "@/lib/services/testing/caller";
import { hostCeilings, ulimitOptions } from "@/runner/sandboxes/engine-defaults";
import { available } from "@/runner/testing/available";
import { IMAGE, importImage } from "@/runner/testing/image";
import { onPath } from "../../scripts/steps.mjs";
import { ROOT, scratchFolder } from "../support/portal";
import { freePort } from "./support/postgres";

const PLAIN = ["--runtime=runc", "--cgroup-manager=cgroupfs", "--events-backend=none"];
const LIMITS = ulimitOptions(hostCeilings());
/** Packages' own binaries ask for these, though Node does not. */
const LIBRARIES = ["libdl.so.2", "libpthread.so.0", "librt.so.1", "libresolv.so.2"];

/** What a Node image has and the sandboxes' test image lacks. npm installs from the cache that `npm ci` filled. */
function describeBase(dir) {
  const root = (...parts) => path.join(dir, "root", ...parts);
  const npm = path.resolve(realpathSync(onPath("npm")), "..", "..");
  cpSync(npm, root("usr/lib/npm"), { recursive: true, dereference: true });
  mkdirSync(root("usr/bin"));
  symlinkSync("../lib/npm/bin/npm-cli.js", root("usr/bin/npm"));
  symlinkSync("../../bin/env", root("usr/bin/env"));
  const libc = /(\/\S+)\/libc\.so/.exec(execFileSync("ldd", [process.execPath], { encoding: "utf8" }))[1];
  for (const name of LIBRARIES.filter((name) => existsSync(path.join(libc, name))))
    cpSync(path.join(libc, name), root(libc, name), { dereference: true });
  const lines = [
    `FROM ${IMAGE}`,
    "COPY root /",
    "ENV PATH=/usr/local/bin:/usr/bin:/bin npm_config_offline=true npm_config_cache=/npm-cache",
    "RUN mkdir -p /tmp && chmod 1777 /tmp && echo root:x:0:0::/root:/bin/sh > /etc/passwd",
  ];
  writeFileSync(path.join(dir, "Dockerfile"), lines.join("\n"));
}

test.runIf(available("podman"))(
  "the image builds with no network, and serves as an ordinary user on a read-only root",
  { timeout: 30 * 60_000 },
  async () => {
    const store = importImage();
    const dir = scratchFolder();
    const options = { env: { ...process.env, ...store.variables }, maxBuffer: 2 ** 26 };
    const run = (...args) => promisify(execFile)("podman", [...PLAIN, ...args], options);
    const podman = async (...args) => (await run(...args)).stdout.trim();
    onTestFinished(async () => {
      await podman("rm", "--all", "--force", "--volumes", "--time=0");
      store.remove();
      rmSync(dir, { recursive: true });
    });
    const build = (...args) =>
      podman(
        "build",
        "--pull=never",
        "--network=none",
        "--layers=false",
        "--format=docker",
        ...LIMITS,
        ...args,
      );

    describeBase(dir);
    await build("--tag=localhost/base", dir);
    const cache = execFileSync("npm", ["config", "get", "cache"], { encoding: "utf8" }).trim();
    await build(
      "--tag=localhost/portal",
      "--build-arg=BASE=localhost/base",
      `-v=${cache}:/npm-cache:O`,
      ROOT,
    );

    const [port, token] = [await freePort(), randomBytes(24).toString("hex")];
    const url = `http://127.0.0.1:${port}`;
    await podman(
      ...["create", "--name=portal", "--network=host", "--read-only", "--cap-drop=all", ...LIMITS],
      ...["--log-driver=k8s-file", "--security-opt=no-new-privileges", "--http-proxy=false"],
      ...["-e=HOST=127.0.0.1", `-e=PORT=${port}`, `-e=ASSAY_ADMIN_TOKEN=${token}`, "localhost/portal"],
    );
    const state = (field) => podman("inspect", `--format={{.State.${field}}}`, "portal");
    async function start() {
      await podman("start", "portal");
      const isReady = async () => {
        if ((await state("Running")) !== "true") throw new Error((await run("logs", "portal")).stderr);
        return (await fetch(`${url}/readyz`).catch(() => null))?.ok;
      };
      await vi.waitUntil(isReady, { timeout: 10 * 60_000, interval: 1000 });
    }

    await start();
    await podman("healthcheck", "run", "portal");
    expect(await podman("exec", "portal", "id", "-u")).toBe("10001");
    expect(await podman("exec", "portal", "ls", "/opt/assay/node_modules")).not.toMatch(/^vitest$/m);
    const page = await (await fetch(`${url}/benchmarks/starter`)).text();
    expect(page).toContain("<h1");
    expect((await fetch(url + /\/_next\/static\/[^"]+\.js/.exec(page)[0])).status).toBe(200);
    const admin = caller(url, { authorization: `Bearer ${token}` });
    const { id } = await ok(admin.post("/runners", { name: "elsewhere" }));
    const { findings } = JSON.parse(await podman("exec", "portal", "assay", "doctor", "--json"));
    expect(findings).toContainEqual(expect.objectContaining({ check: "portal", level: "ok" }));

    await podman("stop", "--time=120", "portal");
    expect(await state("ExitCode")).toBe("0");
    await start();
    expect((await admin.read("/runners")).items).toMatchObject([{ id }]);
  },
);
