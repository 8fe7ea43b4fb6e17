import { fieldsOf, parseJson, type Fields } from "../json";
import { decodeText } from "../text";
import type { InputFile } from "./input";
import { checkSize } from "./limits";

const MAX_FILE_BYTES = 16 * 1024 ** 2;

/** One folder of the files that were given. It opens only those that are asked for. */
export class InputFolder {
  readonly #files = new Map<string, InputFile>();

  constructor(readonly path: string) {}

  /** Paths inside it. */
  get names(): string[] {
    return [...this.#files.keys()].sort();
  }

  add(file: InputFile): void {
    this.#files.set(file.path.slice(this.path.length + 1), file);
  }

  async text(name: string): Promise<string | null> {
    const file = this.#files.get(name);
    if (!file) return null;
    checkSize(file.path, file.size, MAX_FILE_BYTES);
    return decodeText(await file.read(), file.path).text;
  }

  async fields(name: string): Promise<Fields | null> {
    const text = await this.text(name);
    return text === null ? null : fieldsOf(parseJson(text, `${this.path}/${name}`));
  }
}

/** Each of these folders, with every file below it. */
export function foldersAt(paths: readonly string[], files: readonly InputFile[]): Map<string, InputFolder> {
  const folders = new Map(paths.map((path) => [path, new InputFolder(path)]));
  if (folders.size === 0) return folders;
  for (const file of files) for (const path of foldersOf(file.path)) folders.get(path)?.add(file);
  return folders;
}

/** The folders that a file lies in, outermost first. */
export function* foldersOf(path: string): Generator<string> {
  for (let at = path.indexOf("/"); at >= 0; at = path.indexOf("/", at + 1)) yield path.slice(0, at);
}
