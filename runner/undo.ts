import type { Logger } from "pino";

/** What clears up after each step that was taken so far. */
export type Undo = (() => void | Promise<void>)[];

export async function unwind(undo: Undo, log: Logger): Promise<void> {
  for (const step of undo.reverse()) {
    try {
      await step();
    } catch (error) {
      log.error({ err: error }, "The runner could not clear up.");
    }
  }
}
