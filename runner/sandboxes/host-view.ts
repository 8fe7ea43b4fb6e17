import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import path from "node:path";
import { isWithin } from "@/lib/formats/paths";
import { nodeLibraries } from "./node-libraries";
import type { Mount, SandboxSettings } from "./sandbox";

const SYSTEM_FOLDERS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"];

/** What programs need of /etc. The rest describes the host and may hold its keys. */
const ETC_NAMES =
  /^(alternatives|ld\.so\..*|ld-musl-.*|os-release|mime\.types|protocols|services|fonts|matplotlibrc|python3[\d.]*|java-.*|R|texmf)$/;
const ETC_PATHS = [
  "/etc/ssl/certs",
  "/etc/ssl/openssl.cnf",
  "/etc/pki/tls/openssl.cnf",
  "/etc/crypto-policies",
  // Beyond Debian, the trusted certificates are links into these.
  "/etc/ssl/cert.pem",
  "/etc/pki/tls/cert.pem",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/pki/ca-trust/extracted",
  "/etc/ca-certificates/extracted",
];

/** First on the sandbox's PATH, and holds only `node`, and the `npm` and `npx` that came with it. */
export const NODE_FOLDER = "/run/assay/bin";
const NPM_FOLDER = "/run/assay/npm";

/** Where a Node that is shown in NODE_FOLDER, or beside it, looks for its own libraries. */
export const libraryMounts = (node: string): Mount[] =>
  nodeLibraries(node).map(({ name, source }) => ({
    source,
    target: `/run/assay/lib/${name}`,
    writable: false,
  }));

/** The part of the host that a bubblewrap sandbox sees, all of it read-only. */
export interface HostView {
  /** Readable by any user, and shown at their own paths. */
  system: string[];
  links: { target: string; at: string }[];
  /** These may lie where only the runner can reach them. */
  mounts: Mount[];
  /** Folders inside the above, to be covered with empty ones. */
  masks: string[];
}

export function hostView(
  settings: Pick<SandboxSettings, "folders" | "hidden">,
  nodeProgram = process.execPath,
): HostView {
  const view: HostView = { system: [], links: [], mounts: [], masks: [] };
  for (const folder of SYSTEM_FOLDERS.filter(existsSync)) {
    if (lstatSync(folder).isSymbolicLink()) view.links.push({ target: readlinkSync(folder), at: folder });
    else view.system.push(folder);
  }
  const etc = readdirSync("/etc").filter((name) => ETC_NAMES.test(name));
  view.system.push(...[...etc.map((name) => `/etc/${name}`), ...ETC_PATHS].filter(existsSync));
  for (const folder of settings.folders) {
    view.mounts.push({ source: realpathSync(folder), target: folder, writable: false });
  }

  const shown = [...view.system.map((target) => ({ source: realpathSync(target), target })), ...view.mounts];
  const placesOf = (file: string) =>
    shown
      .filter(({ source }) => isWithin(file, source))
      .map(({ source, target }) => path.join(target, path.relative(source, file)));
  const masks = new Set(settings.hidden.filter(existsSync).flatMap((dir) => placesOf(realpathSync(dir))));
  view.masks = [...masks].filter((dir) => ![...masks].some((other) => other !== dir && isWithin(dir, other)));

  // Where Node is in view it runs from there, as some builds find their libraries beside themselves.
  const node = realpathSync(nodeProgram);
  const show = (source: string, otherwise: string) => {
    const inView = placesOf(source).find((place) => !view.masks.some((mask) => isWithin(place, mask)));
    if (!inView) view.mounts.push({ source, target: otherwise, writable: false });
    return inView;
  };
  const nodePlace = show(node, `${NODE_FOLDER}/node`);
  if (nodePlace) view.links.push({ target: nodePlace, at: `${NODE_FOLDER}/node` });
  else view.mounts.push(...libraryMounts(node));

  const npm = path.join(node, "../../lib/node_modules/npm");
  if (existsSync(npm)) {
    const place = show(realpathSync(npm), NPM_FOLDER) ?? NPM_FOLDER;
    for (const name of ["npm", "npx"])
      view.links.push({ target: `${place}/bin/${name}-cli.js`, at: `${NODE_FOLDER}/${name}` });
  }
  return view;
}
