import fs from "node:fs";
import { PGlite } from "@electric-sql/pglite";

interface Emscripten {
  NODEFS?: { stream_ops: { fsync?: (stream: { nfd?: number }) => number } };
  FS: { streams: ({ nfd?: number } | null)[] };
}

const WASI_EIO = 29;

/** One life of the embedded database. This rests on PGlite's internals, which tests pin. */
export class PgliteEngine extends PGlite {
  /** Why it has stopped, as when it could not write its log. */
  panic: Error | null = null;

  static async start(dataDir: string): Promise<PgliteEngine> {
    // -F turns fsync off, and PGlite's fdatasync does nothing.
    const flags = PGlite.defaultStartParams.filter((flag) => flag !== "-F");
    const engine = new PgliteEngine({ dataDir, startParams: [...flags, "-c", "wal_sync_method=fsync"] });
    try {
      await engine.waitReady;
      engine.passFsyncToDisk();
      return engine;
    } catch (error) {
      engine.discard();
      throw error;
    }
  }

  /**
   * After a PANIC, PostgreSQL's process would be gone. PGlite carries on, with pages in memory that its log does not
   * have, so nothing more may reach it: not a rollback, and not the checkpoint of a close.
   */
  override async execProtocolStream(...given: Parameters<PGlite["execProtocolStream"]>) {
    if (this.panic) throw this.panic;
    try {
      return await super.execProtocolStream(...given);
    } catch (error) {
      if ((error as { severity?: string }).severity === "PANIC") this.panic = error as Error;
      throw error;
    }
  }

  /** Lets go of its files without writing to them, as a crash does. */
  discard(): void {
    for (const stream of this.emscripten?.FS.streams.splice(0) ?? [])
      if (stream?.nfd !== undefined) fs.closeSync(stream.nfd);
  }

  private get emscripten(): Emscripten | undefined {
    return this.Module;
  }

  /** Emscripten's file system drops fsync unless it is given one. */
  private passFsyncToDisk(): void {
    const files = this.emscripten?.NODEFS;
    if (!files) throw new Error("This version of PGlite cannot be made to sync to disk.");
    files.stream_ops.fsync = ({ nfd }) => {
      try {
        if (nfd !== undefined) fs.fsyncSync(nfd);
        return 0;
      } catch {
        return WASI_EIO;
      }
    };
  }
}
