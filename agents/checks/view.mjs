import { createHash } from "node:crypto";
import { closeSync, lstatSync, openSync, readdirSync, readSync } from "node:fs";
import { TEXT_BYTES } from "./text.mjs";

const MB = 1024 * 1024;
/** The largest archive or git pack that is opened. */
const PACKED_BYTES = 256 * MB;
/** What is read outside the workspace, where data sets may be of any size. */
const OUTSIDE_BYTES = 128 * MB;

const NOT_THE_TASKS = /^\/(proc|sys|dev|run|agent|logs)$/;
const SYSTEM = /^\/(usr|bin|sbin|lib\w*|etc|var)$/;
const PACKAGES = /\/(node_modules|site-packages|dist-packages)$/;

function* chunksOf(file, bytes = 4 * MB) {
  const handle = openSync(file, "r");
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(bytes);
      const length = readSync(handle, chunk);
      if (length === 0) return;
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(handle);
  }
}

function headOf(file, bytes) {
  const [head] = chunksOf(file, bytes);
  return head ?? Buffer.alloc(0);
}

function digestOf(file) {
  const digest = createHash("sha256");
  for (const chunk of chunksOf(file)) digest.update(chunk);
  return digest.digest("hex");
}

/** Hands the reader all that the sandbox shows: the workspace, the instruction, the variables and the other folders. */
export function walkView({ hasImage, copiedTo }, reader, { variables, tops }) {
  const { ASSAY_WORKSPACE: workspace, ASSAY_INSTRUCTION: instruction } = variables;
  const walked = new Set();
  let room = OUTSIDE_BYTES;

  function file(path, bytes, depth) {
    const place = { where: path, open: true, starting: depth === "all" };
    const wanted = bytes > TEXT_BYTES && reader.unpacks(headOf(path, 512)) ? PACKED_BYTES : TEXT_BYTES;
    const length = Math.min(bytes, wanted);
    const reads = depth === "all" || (depth === "some" && length <= room);
    if (!reads || length < bytes) reader.finds.compareWhole(bytes, () => digestOf(path), place);
    if (!reads) return void reader.examined.bySize++;
    if (depth === "some") room -= length;
    reader.examined.files++;
    if (length > 0) reader.read(headOf(path, length), { ...place, cut: length < bytes });
  }

  /** Reads `all` files, `some` while there is room, or `none`, which compares only those of a sought size. */
  function walk(path, depth) {
    if (walked.has(path)) return;
    try {
      const stats = lstatSync(path);
      if (stats.isFile()) return file(path, stats.size, depth);
      if (!stats.isDirectory()) return;
      const within = depth === "some" && PACKAGES.test(path) ? "none" : depth;
      for (const name of readdirSync(path).sort()) walk(`${path}/${name}`, within);
    } catch (error) {
      if (!error.syscall) throw error;
      // An agent owns its workspace, and can make any of it readable. Elsewhere, what is closed to us is to it too.
      if (depth === "all") reader.gaps.push(`${path} could not be read: ${error.code}`);
    }
  }

  function root(path, depth) {
    walk(path, depth);
    walked.add(path);
  }

  root(workspace, "all");
  reader.read(headOf(instruction, TEXT_BYTES), { where: "the instruction", open: true, prose: true });
  walked.add(instruction);
  for (const [name, value] of Object.entries(variables))
    reader.read(Buffer.from(value), { where: `the variable ${name}`, open: true, prose: true });
  for (const target of [...copiedTo, ...(hasImage ? ["/usr/src", "/var/tmp", "/var/www"] : [])])
    if (!/^\/*$/.test(target)) root(target.replace(/\/+$/, ""), "some");
  for (const top of tops) {
    // With no image, the system's folders are the runner's and not the task's.
    if (NOT_THE_TASKS.test(top) || (SYSTEM.test(top) && !hasImage)) continue;
    walk(top, SYSTEM.test(top) ? "none" : "some");
  }
}
