import { setImmediate } from "node:timers/promises";
import { isEmbedded, type Db } from "@/lib/db";

const SLICE_MS = 5;
/** A request takes several turns of the event loop, and would wait for a slice in each. Idle turns cost next to nothing. */
const TURNS_A_PAUSE = 5;
/** The embedded database holds up this thread for as long as a query takes. */
const ROWS_A_QUERY = { embedded: 125, server: 500 };

export type Pause = () => Promise<void>;

/**
 * Gives a function to await between the steps of long work, so that other requests are answered meanwhile.
 * Awaiting the embedded database is not enough: it answers on this thread, without a turn of the event loop.
 */
export function pacer(): Pause {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < SLICE_MS) return;
    for (let turn = 0; turn < TURNS_A_PAUSE; turn++) await setImmediate();
    since = performance.now();
  };
}

/** All the rows of a query that is ordered by `position`. A write can fall between its pieces. */
export async function inPieces<Row extends { position: number }>(
  { db }: { db: Db },
  after: (position: number) => { limit(rows: number): PromiseLike<Row[]> },
  pause: Pause,
): Promise<Row[]> {
  const most = isEmbedded(db) ? ROWS_A_QUERY.embedded : ROWS_A_QUERY.server;
  const rows: Row[] = [];
  for (;;) {
    const piece = await after(rows.at(-1)?.position ?? 0).limit(most);
    rows.push(...piece);
    await pause();
    if (piece.length < most) return rows;
  }
}

/** Parses many small documents without holding up other requests. */
export async function parseEach<Value>(texts: Iterable<string>): Promise<Value[]> {
  const pause = pacer();
  const values: Value[] = [];
  for (const text of texts) {
    values.push(JSON.parse(text) as Value);
    await pause();
  }
  return values;
}
