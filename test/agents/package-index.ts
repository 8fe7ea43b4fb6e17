import { execFile } from "node:child_process";
import { once } from "node:events";
import { createReadStream, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { homedir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { ROOT } from "../support/portal";

const run = promisify(execFile);
const CACHE = path.join(process.env.XDG_CACHE_HOME ?? path.join(homedir(), ".cache"), "assay-test-agents");
const NPM = path.join(CACHE, "npm");
const PIP = path.join(CACHE, "pip");
/** Wheels must suit the Python that the sandbox sees. */
const SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin";

function lockedPackages(slug) {
  const file = path.join(ROOT, "agents", slug, "package-lock.json");
  if (!existsSync(file)) return [];
  const libc = process.report.getReport().header.glibcVersionRuntime ? "glibc" : "musl";
  const suits = (list, value) => list?.includes(value) ?? true;
  return Object.entries(JSON.parse(readFileSync(file, "utf8")).packages)
    .filter(([at, entry]) => at && suits(entry.os, process.platform))
    .filter(([, entry]) => suits(entry.cpu, process.arch) && suits(entry.libc, libc))
    .map(([at, { name = at.replace("node_modules/", ""), version, integrity }]) => ({
      name,
      version,
      integrity,
      file: `${name.replace("@", "").replace("/", "-")}-${version}.tgz`,
    }));
}

async function download(slug) {
  for (const dir of [NPM, PIP]) mkdirSync(dir, { recursive: true });
  for (const { name, version, file } of lockedPackages(slug)) {
    if (!existsSync(path.join(NPM, file))) await run("npm", ["pack", `${name}@${version}`], { cwd: NPM });
  }
  const requirements = path.join(ROOT, "agents", slug, "requirements.txt");
  if (!existsSync(requirements)) return;
  const args = [
    "-m",
    "pip",
    "download",
    "-q",
    "--no-deps",
    "--only-binary",
    ":all:",
    "-r",
    requirements,
    "-d",
    PIP,
  ];
  const pip = (...more) => run("python3", [...args, ...more], { env: { ...process.env, PATH: SYSTEM_PATH } });
  await pip("--no-index", "--find-links", PIP).catch(() => pip());
}

const projectOf = (wheel) => wheel.split("-")[0].toLowerCase().replace(/[._]+/g, "-");

/** An npm registry and a Python simple index on loopback, with the makers' own files for these agents. */
export async function startPackageIndex(slugs) {
  await Promise.all(slugs.map(download));
  const packages = slugs.flatMap(lockedPackages);
  const wheels = readdirSync(PIP);
  const files = new Map([
    ...packages.map(({ file }) => [file, path.join(NPM, file)]),
    ...wheels.map((file) => [file, path.join(PIP, file)]),
  ]);

  const server = createServer((request, response) => {
    const [, area, ...rest] = decodeURIComponent(request.url).split("/");
    const name = rest.filter(Boolean).join("/");
    const versions = packages.filter((entry) => entry.name === name);
    const links = wheels.filter((wheel) => projectOf(wheel) === name);
    const file = rest.at(-1);

    if (files.has(file)) {
      response.writeHead(200, { "content-length": statSync(files.get(file)).size });
      createReadStream(files.get(file)).pipe(response);
    } else if (area === "npm" && versions.length > 0) {
      const entries = versions.map(({ version, integrity, file }) => [
        version,
        { name, version, dist: { integrity, tarball: `${url}/npm/${name}/-/${file}` } },
      ]);
      response.writeHead(200, { "content-type": "application/json" });
      response.end(JSON.stringify({ name, "dist-tags": {}, versions: Object.fromEntries(entries) }));
    } else if (area === "simple" && links.length > 0) {
      response.writeHead(200, { "content-type": "text/html" });
      response.end(
        `<!DOCTYPE html>${links.map((wheel) => `<a href="/files/${wheel}">${wheel}</a>`).join("")}`,
      );
    } else {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  const url = `http://${host}`;

  return {
    settings: {
      ASSAY_NPM_REGISTRY: `${url}/npm/`,
      ASSAY_PIP_INDEX: `${url}/simple/`,
      ASSAY_PRIVATE_HOSTS: host,
      // So the set-up step can reach nothing else.
      ASSAY_SETUP_ALLOW: host,
    },
    close: () => void server.close().closeAllConnections(),
  };
}
