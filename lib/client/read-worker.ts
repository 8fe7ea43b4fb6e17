import { isRefusal, messageOf } from "@/lib/contracts/errors";
import type { ReadOptions } from "@/lib/formats/results";
import { readReferenceTable } from "@/lib/formats/results/reference-table";
import { readForImport } from "./read-for-import";

export interface ChosenFile {
  path: string;
  file: Blob;
}

const bytesOf = async (file: Blob) => new Uint8Array(await file.arrayBuffer());

const READERS = {
  results: ({ files, options }: { files: ChosenFile[]; options: ReadOptions }) =>
    readForImport(
      files.map(({ path, file }) => ({ path, size: file.size, read: () => bytesOf(file) })),
      options,
    ),
  references: async ({ path, file }: ChosenFile) => readReferenceTable(await bytesOf(file), path),
};

export type Readers = typeof READERS;
export type Answer<Read> = { read: Read } | { failure: string };

addEventListener("message", ({ data }: MessageEvent<{ kind: keyof Readers; input: never }>) => {
  READERS[data.kind](data.input).then(
    (read) => postMessage({ read } satisfies Answer<unknown>),
    (error: unknown) => {
      const failure = isRefusal(error) ? error.message : `The files could not be read: ${messageOf(error)}`;
      postMessage({ failure } satisfies Answer<unknown>);
    },
  );
});
