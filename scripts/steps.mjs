import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";

export const root = path.join(import.meta.dirname, "..");

export function fail(message, status = 1) {
  console.error(message);
  process.exit(status);
}

/** Runs a program in the project's folder, and ends this one if it fails. Its output is progress, so it goes to stderr. */
export function run(program, args, options = {}) {
  const { status, error, stdout } = spawnSync(program, args, {
    cwd: root,
    stdio: ["ignore", 2, 2],
    ...options,
  });
  if (status === 0) return;
  if (stdout) console.error(String(stdout));
  fail(`\`${[program, ...args].join(" ")}\` failed${error ? `: ${error.message}` : "."}`, status || 1);
}

export const tool = (name) => path.join(root, "node_modules", ".bin", name);

function filesUnder(name) {
  const file = path.join(root, name);
  if (!statSync(file, { throwIfNoEntry: false })?.isDirectory()) return existsSync(file) ? [name] : [];
  return readdirSync(file)
    .sort()
    .filter((child) => child !== "testing" && !child.endsWith(".test.ts"))
    .flatMap((child) => filesUnder(path.join(name, child)));
}

/** Does `work` unless `stamp` shows that it was done for these same inputs. */
export async function unlessCurrent(stamp, inputs, work) {
  const digest = () => {
    const hash = createHash("sha256");
    for (const name of inputs.flatMap(filesUnder))
      hash.update(`${name}\0`).update(readFileSync(path.join(root, name)));
    return hash.digest("hex");
  };
  const file = path.join(root, stamp);
  const wanted = digest();
  if (existsSync(file) && readFileSync(file, "utf8") === wanted) return;
  rmSync(file, { force: true });
  await work();
  writeFileSync(file, wanted);
}

export function onPath(program) {
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((dir) => path.join(dir, program))
    .find(existsSync);
}
