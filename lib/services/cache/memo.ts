import { LRUCache } from "lru-cache";

interface Turn<Value> {
  version: number;
  started: boolean;
  result: Promise<Value>;
}

interface Options<Value> {
  maxSize: number;
  /** Null for a value that is not to be kept. */
  sizeOf(value: Value): number | null;
}

/** Keeps values that are made from the database, each for as long as its version stands. */
export class Memo<Value> {
  readonly #kept: LRUCache<string, { version: number; value: Value }>;
  readonly #turns = new Map<string, Turn<Value>>();

  constructor(private readonly options: Options<Value>) {
    this.#kept = new LRUCache({ maxSize: options.maxSize });
  }

  kept(key: string, version: number): Value | undefined {
    const kept = this.#kept.get(key);
    return kept?.version === version ? kept.value : undefined;
  }

  /**
   * `make` must read the database afresh: it then serves all who asked before it began. So however fast changes
   * come, a key has at most one value being made and one waiting.
   */
  async get(
    key: string,
    version: number,
    make: (stale: Value | undefined) => Promise<Value>,
  ): Promise<Value> {
    const kept = this.kept(key, version);
    if (kept !== undefined) return kept;
    const last = this.#turns.get(key);
    if (last && (!last.started || last.version === version)) {
      last.version = Math.max(last.version, version);
      return last.result;
    }

    const take = async () => {
      turn.started = true;
      try {
        const value = await make(this.#kept.peek(key)?.value);
        const size = this.options.sizeOf(value);
        if (size === null) this.#kept.delete(key);
        else this.#kept.set(key, { version: turn.version, value }, { size });
        return value;
      } finally {
        if (this.#turns.get(key) === turn) this.#turns.delete(key);
      }
    };
    const turn: Turn<Value> = {
      version,
      started: false,
      result: Promise.resolve(last?.result).then(take, take),
    };
    this.#turns.set(key, turn);
    return turn.result;
  }
}
