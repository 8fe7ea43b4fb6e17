import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { listenOnLoopback } from "@/lib/services/testing/http";

/** A server on loopback that lists what it was asked. `fault` answers in its place while it is set. */
async function serve(answer) {
  const host = { asked: [], fault: null };
  const server = await listenOnLoopback((request, response) => {
    host.asked.push(request);
    void (host.fault ?? answer)(request, response);
  });
  return Object.assign(host, server);
}

export const answering = (status, headers) => (_, response) => response.writeHead(status, headers).end();

/** Git's own server, `git http-backend`, over the repositories in `root`. */
export async function gitHost(root) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const host = await serve(async (request, response) => {
    const { pathname, search } = new URL(request.url, host.url);
    const backend = spawn("git", ["http-backend"], {
      env: {
        ...env,
        ...{ GIT_PROJECT_ROOT: root, GIT_HTTP_EXPORT_ALL: "1", PATH_INFO: pathname },
        ...{ QUERY_STRING: search.slice(1), REQUEST_METHOD: request.method },
        CONTENT_TYPE: request.headers["content-type"],
        GIT_PROTOCOL: host.old ? "" : request.headers["git-protocol"],
      },
    });
    request.pipe(backend.stdin.on("error", () => undefined));
    const output = await buffer(backend.stdout);
    const split = output.indexOf("\r\n\r\n");
    const lines = output.subarray(0, split).toString().split("\r\n");
    const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
    response.writeHead(parseInt(Status), headers).end(output.subarray(split + 4));
  });

  /** Adds a commit, and gives it as a source. A file is its text, `{ link }` or `{ submodule }`. */
  host.commit = (name, files) => {
    const dir = path.join(root, name);
    mkdirSync(dir, { recursive: true });
    const git = (...args) =>
      execFileSync("git", args, { cwd: dir, env, encoding: "utf8", stdio: "pipe" }).trim();
    git("init", "--quiet", "--template=");
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(dir, file)), { recursive: true });
      if (typeof content === "string") writeFileSync(path.join(dir, file), content);
      else if (content.link) symlinkSync(content.link, path.join(dir, file));
    }
    git("add", "--all");
    for (const [file, { submodule }] of Object.entries(files))
      if (submodule) git("update-index", "--add", "--cacheinfo", `160000,${submodule},${file}`);
    git("-c", "user.name=test", "-c", "user.email=test@assay.invalid", "commit", "--quiet", "--message=More");
    return { git: `${host.url}/${name}`, commit: git("rev-parse", "HEAD") };
  };
  return host;
}

/** An npm registry with one package, `greeter`, whose program says hello. */
export async function packageIndex() {
  const manifest = { name: "greeter", version: "1.0.0", bin: { greet: "greet.sh" } };
  const tarball = tarGz({
    "package/package.json": JSON.stringify(manifest),
    "package/greet.sh": "#!/bin/sh\necho hello from the index\n",
  });
  const host = await serve(({ url }, response) => {
    if (url === "/greeter.tgz") return response.end(tarball);
    if (url !== "/greeter") return response.writeHead(url === "/-/ping" ? 200 : 404).end("{}");
    const versions = { "1.0.0": { ...manifest, dist: { tarball: `${host.url}/greeter.tgz` } } };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ name: "greeter", "dist-tags": { latest: "1.0.0" }, versions }));
  });
  return host;
}
