import { posix } from "node:path";
import type { Instruction, JSONInstruction } from "dockerfile-ast";
import { z } from "zod";
import { assignmentsOf, type Dockerfile, lineOf } from "./dockerfile";
import { expandWord, type BuildVariables } from "./dockerfile-words";

export interface Copying {
  line: number;
  /** Within environment/. They may hold `*` and `?`. */
  sources: string[];
  /** A full path, which ends in a slash if it must be a folder. */
  target: string;
  mode: number | null;
}

/** All that a Dockerfile does, where that needs no builder. */
export interface Copies {
  /** In order. A WORKDIR is a copying of nothing. */
  copyings: Copying[];
  workdir: string;
  variables: Record<string, string>;
}

/** `why` completes "The line ...". */
export interface NeedsBuilder {
  line: number;
  why: string;
}

/** These say how an image is started or described, and Harbor gives its own command. */
const INERT = new Set([
  "CMD",
  "ENTRYPOINT",
  "EXPOSE",
  "HEALTHCHECK",
  "LABEL",
  "MAINTAINER",
  "SHELL",
  "STOPSIGNAL",
  "VOLUME",
]);

/** Where a sandbox with no image has the host's folders, or its own. */
const TAKEN =
  /^\/($|(usr|s?bin|lib(32|64|x32)?|etc|proc|sys|dev|run|tmp|var|agent|task|tests|logs|solution)(\/|$))/;
const FETCHED_OR_UNPACKED = /^(\w+:\/\/|git@)|[*?]|\.(tar|tgz|tbz2?|txz|gz|bz2|xz|zst)$/i;

/** The parser's own reading of a list drops the spaces in its strings. */
function wordsOf(instruction: Instruction): string[] {
  try {
    return z.array(z.string()).parse(JSON.parse(instruction.getArgumentsContent() ?? ""));
  } catch {
    return instruction.getArguments().map((word) => word.getValue());
  }
}

/** `searchPath` is the PATH that its variables may add to. */
export function readCopies({ parsed, bases, globals }: Dockerfile, searchPath = ""): Copies | NeedsBuilder {
  const copies: Copies = { copyings: [], workdir: "/", variables: {} };
  const known: BuildVariables = new Map([["PATH", searchPath]]);
  const [from, second] = parsed.getFROMs();
  if (second) return { line: lineOf(second), why: "starts a second stage" };
  if (bases.length === 0) return { line: lineOf(from!), why: "starts from no image" };
  if (parsed.getEscapeCharacter() !== "\\") return { line: 1, why: "changes the escape character" };

  /** Gives why not, if it cannot be followed. */
  function follow(instruction: Instruction): string | undefined {
    const keyword = instruction.getKeyword();
    if (INERT.has(keyword)) return;
    if (keyword === "ARG" || keyword === "ENV") return assign(instruction, keyword);
    if (keyword === "USER" && /^(root|0)(:(root|0))?$/.test(instruction.getArgumentsContent() ?? "")) return;
    if (keyword === "COPY" || keyword === "ADD") return copy(instruction as JSONInstruction, keyword);
    if (keyword !== "WORKDIR") return `is a ${keyword.slice(0, 20)}`;
    const folder = expandWord(instruction.getArgumentsContent() ?? "", known, null);
    if (!folder) return "rests on a variable of the image's";
    copies.workdir = posix.resolve(copies.workdir, folder);
    return copies.workdir === "/" ? undefined : add(instruction, [], `${copies.workdir}/`, null);
  }

  function assign(instruction: Instruction, keyword: string): string | undefined {
    const before = new Map(known);
    for (const [name, written] of assignmentsOf(instruction)) {
      const value = written === null ? (globals.get(name) ?? "") : expandWord(written, before, "");
      if (value === null || !/^[A-Za-z_]\w*$/.test(name))
        return "sets a variable in a form that only a builder reads";
      if (keyword === "ENV") copies.variables[name] = value;
      if (keyword === "ENV" || !Object.hasOwn(copies.variables, name)) known.set(name, value);
    }
  }

  function copy(instruction: JSONInstruction, keyword: string): string | undefined {
    let mode = null;
    for (const flag of instruction.getFlags()) {
      const [name, value] = [flag.getName(), flag.getValue() ?? ""];
      if (name === "chmod" && /^0?[0-7]{3}$/.test(value)) mode = Number.parseInt(value, 8);
      else if (name !== "chown" && name !== "link") return `has the option --${name.slice(0, 20)}`;
    }
    const written = wordsOf(instruction);
    if (written.some((word) => /^<<|\[/.test(word))) return "has a here-document or a class of characters";
    const sources = written.map((word) => expandWord(word, known, null) ?? "");
    if (sources.includes("")) return "rests on a variable of the image's";
    const target = sources.pop();
    if (!target || sources.length === 0) return "names no source or no target";
    if (keyword === "ADD" && sources.some((source) => FETCHED_OR_UNPACKED.test(source)))
      return "may download or unpack what it adds";
    if (!target.startsWith("/") && copies.workdir === "/") return "copies to the image's own working folder";
    const slash = /(^|\/)\.?$/.test(target) || sources.length > 1 ? "/" : "";
    const within = sources.map((source) => posix.resolve("/", source).slice(1));
    return add(instruction, within, posix.resolve(copies.workdir, target) + slash, mode);
  }

  function add(instruction: Instruction, sources: string[], target: string, mode: number | null) {
    if (TAKEN.test(posix.normalize(target))) return "writes among the system's own folders";
    copies.copyings.push({ line: lineOf(instruction), sources, target, mode });
  }

  for (const instruction of parsed.getInstructions()) {
    const why = lineOf(instruction) > lineOf(from!) ? follow(instruction) : undefined;
    if (why) return { line: lineOf(instruction), why };
  }
  return copies;
}
