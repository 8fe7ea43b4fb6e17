import { constants, existsSync, lstatSync } from "node:fs";
import { chmod, copyFile, mkdir, readdir, readFile, readlink, realpath, rm, symlink } from "node:fs/promises";
import path from "node:path";
import dockerignore from "@balena/dockerignore";
import { DOCKERFILE } from "@/lib/formats/dockerfile";
import type { Copying } from "@/lib/formats/dockerfile-copies";
import { isWithin } from "@/lib/formats/paths";
import { decodeText } from "@/lib/formats/text";
import { quote } from "@/lib/formats/wording";

const statOf = (file: string) => lstatSync(file, { throwIfNoEntry: false });

/** Does what a Dockerfile's COPY and WORKDIR lines do, with `root` for the image's top folder. */
export async function carryOut(copyings: Copying[], context: string, root: string): Promise<void> {
  const ignores = await ignoresOf(context);
  for (const { line, sources, target, mode } of copyings) {
    const refuse = (reason: string) => new Error(`${DOCKERFILE}, line ${line}: ${reason}.`);
    if (target.endsWith("/")) await makeFolder(root, target);
    for (const pattern of sources) {
      let copied = 0;
      for (const name of await matching(context, pattern)) {
        const source = await realpath(path.join(context, name)).catch(() => "");
        if (!isWithin(source, context))
          throw refuse(`${quote(name)} is a link that leads out of environment/`);
        const inside = !statOf(source)?.isDirectory() && statOf(path.join(root, target))?.isDirectory();
        const to = inside ? path.join(target, path.basename(name)) : target;
        const skip = (file: string) => file !== context && ignores(path.relative(context, file));
        copied += await copyInto(root, to, source, { skip, mode });
      }
      if (copied === 0) throw refuse(`environment/ has no ${quote(pattern)}, or .dockerignore leaves it out`);
    }
  }
}

/** Copies a file, or a folder's contents, to a path under `root`. Gives how many things it copied. */
export async function copyInto(
  root: string,
  target: string,
  source: string,
  options: { skip?: (file: string) => boolean; mode?: number | null } = {},
): Promise<number> {
  const stats = lstatSync(source);
  const skipped = options.skip?.(source) ?? false;
  if (stats.isDirectory()) {
    let copied = skipped ? 0 : 1;
    if (!skipped) await makeFolder(root, target);
    // An exception to an ignore rule may bring back something in a folder that is left out.
    for (const name of await readdir(source))
      copied += await copyInto(root, path.join(target, name), path.join(source, name), options);
    return copied;
  }
  if (skipped) return 0;
  await makeFolder(root, path.dirname(target));
  const to = path.join(root, target);
  await rm(to, { force: true });
  if (stats.isSymbolicLink()) {
    await symlink(await readlink(source), to);
  } else {
    await copyFile(source, to, constants.COPYFILE_FICLONE);
    await chmod(to, options.mode ?? stats.mode & 0o777);
  }
  return 1;
}

/** A link on the way would have the runner write among the host's files. */
export async function makeFolder(root: string, folder: string): Promise<void> {
  let reached = root;
  for (const name of folder.split("/").filter((part) => part !== "" && part !== ".")) {
    reached = path.join(reached, name);
    const stats = statOf(reached);
    if (!stats) await mkdir(reached).then(() => chmod(reached, 0o755));
    else if (!stats.isDirectory())
      throw new Error(
        `The task copies files into ${quote(path.relative(root, reached))}, which is a file or a link.`,
      );
  }
}

async function ignoresOf(context: string): Promise<(name: string) => boolean> {
  const name = ["Dockerfile.dockerignore", ".dockerignore"].find((each) =>
    existsSync(path.join(context, each)),
  );
  const rules = dockerignore({ ignorecase: false });
  if (name) rules.add(decodeText(await readFile(path.join(context, name)), name).text.split(/\r\n?|\n/));
  return (file) => rules.ignores(file);
}

async function matching(context: string, pattern: string): Promise<string[]> {
  let found = [""];
  for (const part of pattern.split("/").filter(Boolean)) {
    const next = [];
    for (const folder of found) {
      const names = await readdir(path.join(context, folder)).catch(() => []);
      next.push(...names.sort().flatMap((name) => (fits(name, part) ? path.join(folder, name) : [])));
    }
    found = next;
  }
  return found;
}

/** A pattern with many stars would stall a regular expression. */
function fits(name: string, pattern: string): boolean {
  const letters = [...name];
  let reached = [true, ...letters.map(() => false)];
  for (const wanted of pattern) {
    const first = reached.indexOf(true);
    reached = reached.map((_, end) =>
      wanted === "*"
        ? first >= 0 && end >= first
        : end > 0 && reached[end - 1]! && (wanted === "?" || wanted === letters[end - 1]),
    );
  }
  return reached.at(-1)!;
}
