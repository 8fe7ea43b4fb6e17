import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { nodeLibraries } from "../sandboxes/node-libraries";

export const IMAGE = "localhost/assay-test:1";

const PROGRAMS =
  "sh bash cat chmod chown dd env find git grep head id ln ls mkdir mkfifo mv rm setsid sleep sort touch tr truncate wc";

const output = (program, args, options) =>
  execFileSync(program, args, { encoding: "utf8", stdio: "pipe", ...options });

/** Imports an image made of this machine's own programs into a store of its own, so no registry is asked. */
export function importImage() {
  const dir = mkdtempSync(path.join(tmpdir(), "assay-image-"));
  const root = path.join(dir, "root");
  const copy = (from, to) => {
    mkdirSync(path.dirname(path.join(root, to)), { recursive: true });
    output("cp", ["-L", from, path.join(root, to)]);
  };
  const programs = PROGRAMS.split(" ").map((name) => [
    name,
    [`/usr/bin/${name}`, `/bin/${name}`].find(existsSync),
  ]);
  programs.push(["node", process.execPath]);
  for (const [name, file] of programs) copy(file, `bin/${name}`);
  const libraries = output(
    "ldd",
    programs.map(([, file]) => file),
  ).matchAll(/(\/\S+) \(0x/g);
  for (const library of new Set([...libraries].map(([, file]) => file)))
    if (!library.includes("/../")) copy(library, library);
  for (const { name, source } of nodeLibraries()) copy(source, `lib/${name}`);
  // Debian's own build of Node keeps part of itself here.
  if (process.config.variables.node_shared && existsSync("/usr/share/nodejs")) {
    mkdirSync(path.join(root, "usr/share"), { recursive: true });
    output("cp", ["-RL", "/usr/share/nodejs", path.join(root, "usr/share")]);
  }
  mkdirSync(path.join(root, "etc"), { recursive: true });
  output("chmod", ["-R", "a+rX", root]);

  const variables = { CONTAINERS_STORAGE_CONF: path.join(dir, "storage.conf") };
  writeFileSync(
    variables.CONTAINERS_STORAGE_CONF,
    `[storage]\ndriver = "overlay"\ngraphroot = "${dir}/graph"\nrunroot = "${dir}/run"\nrootless_storage_path = "${dir}/graph"\n`,
  );
  const podman = (...args) => output("podman", args, { env: { ...process.env, ...variables } });
  output("tar", ["-C", root, "--owner=0", "--group=0", "-cf", `${dir}/root.tar`, "."]);
  podman("import", "--change", "ENV PATH=/bin", `${dir}/root.tar`, IMAGE);

  return {
    variables: { ...variables, ASSAY_SANDBOX_IMAGE: IMAGE },
    containers: () => podman("ps", "--all", "--quiet").split("\n").filter(Boolean),
    names: () => podman("images", "--format", "{{.Repository}}:{{.Tag}}").split("\n").filter(Boolean),
    remove() {
      podman("rmi", "--force", "--all");
      rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
