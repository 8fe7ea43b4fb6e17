// A throwaway PostgreSQL server on loopback, for the tests and the measurements.
import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import {
  chownSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { onPath } from "./steps.mjs";

const NOBODY = 65534;
const DEBIAN = "/usr/lib/postgresql";

/** The folder of the newest PostgreSQL's programs, if one is installed. */
export function findPostgres() {
  const debian = existsSync(DEBIAN)
    ? readdirSync(DEBIAN).map((version) => path.join(DEBIAN, version, "bin"))
    : [];
  const initdb = debian.map((bin) => path.join(bin, "initdb")).findLast(existsSync) ?? onPath("initdb");
  return initdb && path.dirname(initdb);
}

export async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/**
 * Makes a server in a new folder under `parent`, and starts it. `settings` are PostgreSQL's own. It does not sync to
 * disk unless they say so, which only a crash of the machine would show.
 */
export async function startPostgres({ parent = tmpdir(), settings = {} } = {}) {
  const bin = findPostgres();
  if (!bin) throw new Error("PostgreSQL's initdb was not found. Install PostgreSQL 15 or later.");
  const port = await freePort();
  const dir = mkdtempSync(path.join(parent, "assay-postgres-"));
  const password = randomBytes(16).toString("hex");
  writeFileSync(path.join(dir, "password"), password, { mode: 0o644 });
  // PostgreSQL refuses to run as root.
  const asRoot = process.getuid?.() === 0;
  if (asRoot) chownSync(dir, NOBODY, NOBODY);

  const options = { cwd: dir, encoding: "utf8", ...(asRoot && { uid: NOBODY, gid: NOBODY }) };
  const attempt = (program, ...args) => spawnSync(path.join(bin, program), ["-D", "data", ...args], options);
  const logFile = path.join(dir, "log");
  const log = () => (existsSync(logFile) ? readFileSync(logFile, "utf8") : "");
  function must(program, ...args) {
    const { status, stderr, error } = attempt(program, ...args);
    if (status !== 0) throw new Error(`${program} ${args[0]} failed: ${error?.message ?? stderr}${log()}`);
  }
  const flags = Object.entries({ fsync: "off", ...settings }).map(([name, value]) => `-c ${name}=${value}`);

  const server = {
    url: `postgres://assay:${password}@127.0.0.1:${port}/postgres`,
    port,
    dir,
    log,
    running: () => attempt("pg_ctl", "status").status === 0,
    start: () =>
      must("pg_ctl", "start", "-w", "-l", "log", "-o", `-h 127.0.0.1 -p ${port} -k '' ${flags.join(" ")}`),
    /** "fast" is an orderly stop, and "immediate" is a crash, which the next start recovers from. */
    stop: (mode = "fast") => must("pg_ctl", "stop", "-m", mode),
    remove() {
      attempt("pg_ctl", "stop", "-m", "immediate");
      rmSync(dir, { recursive: true, force: true });
    },
  };
  try {
    must("initdb", ..."-U assay -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync".split(" "));
    server.start();
  } catch (error) {
    server.remove();
    throw error;
  }
  return server;
}
