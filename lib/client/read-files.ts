import type { WorkerAnswer, Readers } from "./read-worker";

export { checkFileCount } from "@/lib/formats/results/limits";
export type { ChosenFile } from "./read-worker";

type Read<Kind extends keyof Readers> = Awaited<ReturnType<Readers[Kind]>>;

/** Reads files in a worker, which is fetched only now: the page stays alive, and loads without the readers. */
export function readInBrowser<Kind extends keyof Readers>(
  kind: Kind,
  input: Parameters<Readers[Kind]>[0],
  signal: AbortSignal,
): Promise<Read<Kind>> {
  const worker = new Worker(new URL("./read-worker.ts", import.meta.url), { type: "module" });
  return new Promise<Read<Kind>>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason as Error));
    worker.onmessage = ({ data }: MessageEvent<WorkerAnswer<Read<Kind>>>) =>
      "read" in data ? resolve(data.read) : reject(new Error(data.failure));
    worker.onerror = () =>
      reject(new Error("The reader of files did not load. Reload the page, and try again."));
    worker.postMessage({ kind, input });
  }).finally(() => worker.terminate());
}
