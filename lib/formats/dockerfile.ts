import {
  Copy,
  DockerfileParser,
  type Dockerfile as Parsed,
  From,
  type Instruction,
  JSONInstruction,
  PropertyInstruction,
} from "dockerfile-ast";
import { Refusal } from "@/lib/contracts/errors";
import { expandWord, type BuildVariables } from "./dockerfile-words";
import { decodeText } from "./text";
import { quote } from "./wording";

export const DOCKERFILE = "environment/Dockerfile";
export const MAX_DOCKERFILE_BYTES = 64 * 1024;
const MAX_IMAGES = 20;

/** An image that a build starts or copies from, and where the text names it. */
export interface Base {
  image: string;
  start: number;
  end: number;
}

export interface Dockerfile {
  text: string;
  parsed: Parsed;
  bases: Base[];
  /** The variables that are declared before the first FROM. */
  globals: BuildVariables;
}

export const lineOf = (instruction: Instruction) => instruction.getRange().start.line + 1;

const refuse = (instruction: Instruction, reason: string) =>
  new Refusal("invalid", `${DOCKERFILE}, line ${lineOf(instruction)}: ${reason}`);

export function readDockerfile(bytes: Uint8Array): Dockerfile {
  if (bytes.length > MAX_DOCKERFILE_BYTES)
    throw new Refusal(
      "too-large",
      `${DOCKERFILE} is larger than 64 KB. Move its scripts to files of their own.`,
    );
  const text = decodeText(bytes, DOCKERFILE).text.replace(/\r\n?/g, "\n");
  const parsed = DockerfileParser.parse(text);
  const first = parsed.getInstructions().find((instruction) => instruction.getKeyword() !== "ARG");
  if (!first) throw new Refusal("invalid", `${DOCKERFILE} has no FROM. Name the image that it starts from.`);
  if (!(first instanceof From))
    throw refuse(first, `it must start with FROM, not ${quote(first.getInstruction())}.`);
  checkEntrypoint(parsed);

  const globals: BuildVariables = new Map();
  for (const declared of parsed.getInitialARGs()) {
    for (const [name, value] of assignmentsOf(declared))
      globals.set(name, expandWord(value ?? "", globals, "") ?? "");
  }
  const bases = findBases(parsed, text, globals);
  if (new Set(bases.map(({ image }) => image)).size > MAX_IMAGES)
    throw new Refusal("too-large", `${DOCKERFILE} names more than ${MAX_IMAGES} images. Use fewer.`);
  return { text, parsed, bases, globals };
}

/** Each name of an ARG or an ENV, with its value as it is written. */
export function assignmentsOf(instruction: Instruction): [name: string, value: string | null][] {
  const properties = instruction instanceof PropertyInstruction ? instruction.getProperties() : [];
  return properties.map((property) => [property.getName(), property.getUnescapedValue()]);
}

/** The text with other names for the images that it starts from. */
export function withBases({ text, bases }: Dockerfile, rename: (image: string) => string): string {
  return bases.reduceRight(
    (changed, { image, start, end }) => changed.slice(0, start) + rename(image) + changed.slice(end),
    text,
  );
}

function checkEntrypoint(parsed: Parsed): void {
  const lastStage = lineOf(parsed.getFROMs().at(-1)!);
  const entry = parsed.getENTRYPOINTs().findLast((instruction) => lineOf(instruction) > lastStage);
  if (
    !entry ||
    (entry instanceof JSONInstruction && /^\[\s*(""\s*)?]$/.test(entry.getArgumentsContent() ?? ""))
  )
    return;
  throw refuse(
    entry,
    "ENTRYPOINT is not supported, as what it starts would not be running when the tests do. " +
      "Do its work with RUN, or in the task's setup.",
  );
}

function findBases(parsed: Parsed, text: string, globals: BuildVariables): Base[] {
  const lineStarts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const offset = ({ line, character }: { line: number; character: number }) => lineStarts[line]! + character;
  const stages = new Set(["scratch"]);
  const bases: Base[] = [];
  for (const instruction of parsed.getInstructions()) {
    const isFrom = instruction instanceof From;
    const flag = instruction instanceof Copy ? instruction.getFromFlag() : null;
    const range = isFrom ? instruction.getImageRange() : flag?.getValueRange();
    if (isFrom && !range) throw refuse(instruction, "FROM names no image.");
    if (!range) continue;
    const [start, end] = [offset(range.start), offset(range.end)];
    const image = expandWord(text.slice(start, end), globals, "");
    if (!image || !/^[a-z0-9][\w.:@/-]{0,299}$/i.test(image))
      throw refuse(instruction, `${quote(text.slice(start, end))} is not the name of an image or a stage.`);
    if (!stages.has(image.toLowerCase()) && !/^\d+$/.test(image)) bases.push({ image, start, end });
    if (isFrom) stages.add(instruction.getBuildStage()?.toLowerCase() ?? "scratch");
  }
  return bases;
}
