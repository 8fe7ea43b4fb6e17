import type { BlobStore } from "@/lib/blobs";
import { unpack, type ArchiveKind, type Unpacked } from "./unpack";

/** Room for the start and the end of the largest workspace. */
const ROOM = { diskBytes: 10 * 1024 ** 3, memoryBytes: 400 * 1024 ** 2, archives: 64 };
const IDLE_MS = 30 * 60 * 1000;
const LARGE_BYTES = 16 * 1024 ** 2;

export interface Shelved {
  blob: string;
  archiveBytes: number;
  kind: ArchiveKind;
}

interface Place {
  opening: Promise<Unpacked>;
  opened?: Unpacked;
  readers: number;
  expiry?: NodeJS.Timeout;
}

/** Keeps the archives that people are looking into open. One that has a reader is never closed. */
export class Shelf {
  /** The least recently used comes first. */
  readonly #places = new Map<string, Place>();
  /** One of each is opened at a time, so a small archive never waits for a large one. */
  readonly #lanes = { small: Promise.resolve(), large: Promise.resolve() };

  constructor(private readonly room = ROOM) {}

  async borrow(blobs: BlobStore, archive: Shelved): Promise<Unpacked & { giveBack(this: void): void }> {
    const key = `${archive.kind}:${archive.blob}`;
    const place = this.#places.get(key) ?? { opening: this.#open(blobs, archive), readers: 0 };
    this.#places.delete(key);
    this.#places.set(key, place);
    clearTimeout(place.expiry);
    place.readers++;
    try {
      place.opened = await place.opening;
    } catch (error) {
      if (this.#places.get(key) === place) this.#places.delete(key);
      throw error;
    }
    const giveBack = () => {
      if (--place.readers > 0) return;
      place.expiry = setTimeout(() => this.#close(key, place), IDLE_MS).unref();
      this.#makeRoom();
    };
    this.#makeRoom();
    return { ...place.opened, giveBack };
  }

  #open(blobs: BlobStore, { blob, archiveBytes, kind }: Shelved): Promise<Unpacked> {
    const lane = archiveBytes > LARGE_BYTES ? "large" : "small";
    const opening = this.#lanes[lane].then(async () => {
      const stream = await blobs.get(blob);
      return unpack(stream, kind, blobs.scratchDir).finally(() => stream.destroy());
    });
    const ignore = () => undefined;
    this.#lanes[lane] = opening.then(ignore, ignore);
    return opening;
  }

  #makeRoom(): void {
    const total = (size: (opened: Unpacked) => number) =>
      [...this.#places.values()].reduce((sum, { opened }) => sum + (opened ? size(opened) : 0), 0);
    const isFull = () =>
      total(() => 1) > this.room.archives ||
      total(({ root }) => root.totals.bytes) > this.room.diskBytes ||
      total(({ memoryBytes }) => memoryBytes) > this.room.memoryBytes;
    // The last two may be the sides of a diff, which would otherwise be opened again for each click.
    for (const [key, place] of [...this.#places].slice(0, -2)) {
      if (place.readers === 0 && isFull()) this.#close(key, place);
    }
  }

  #close(key: string, { opened, expiry }: Place): void {
    clearTimeout(expiry);
    this.#places.delete(key);
    opened?.contents.close().catch(() => undefined);
  }
}
