import { isRefusal, messageOf } from "@/lib/contracts/errors";
import type { ReadOptions } from "@/lib/formats/results";
import { readReferenceTable } from "@/lib/formats/results/reference-table";
import { scrubReferences } from "@/lib/formats/results/scrub";
import { readForImport } from "./read-for-import";

export interface ChosenFile {
  path: string;
  file: Blob;
}

const bytesOf = async (file: Blob) => new Uint8Array(await file.arrayBuffer());

const READERS = {
  results: ({ files, options }: { files: ChosenFile[]; options: ReadOptions }) =>
    readForImport(
      files.map(({ path, file }) => ({
        ...{ path, size: file.size, chosen: !path.includes("/") },
        read: () => bytesOf(file),
      })),
      options,
    ),
  references: async ({ path, file }: ChosenFile) => {
    const { rows, notices } = readReferenceTable(await bytesOf(file), path);
    return { rows: scrubReferences(rows), notices };
  },
};

export type Readers = typeof READERS;
export type WorkerAnswer<Read> = { read: Read } | { failure: string };

addEventListener("message", ({ data }: MessageEvent<{ kind: keyof Readers; input: never }>) => {
  READERS[data.kind](data.input).then(
    (read) => postMessage({ read } satisfies WorkerAnswer<unknown>),
    (error: unknown) => {
      const failure = isRefusal(error) ? error.message : `The files could not be read: ${messageOf(error)}`;
      postMessage({ failure } satisfies WorkerAnswer<unknown>);
    },
  );
});
