import type { Trouble } from "./options";

export interface Hold {
  set(trouble: Trouble): void;
  /** The call is with the provider. One that is held stays so, until it is `answered`. */
  sent(): void;
  answered(): void;
  clear(): void;
}

/**
 * Makes one state of the troubles of all the calls that are held, and tells each change of it. There is none while
 * a model works on another call, or an agent could have it think with the clock stopped.
 */
export class Holds {
  /** Null for a call that is with the provider. */
  private readonly troubles = new Map<symbol, Trouble | null>();
  private told: Trouble | null = null;

  constructor(private readonly onTrouble: (trouble: Trouble | null) => void) {}

  open(): Hold {
    const key = Symbol();
    const set = (trouble: Trouble | null) => {
      this.troubles.set(key, trouble);
      this.tell();
    };
    return {
      set,
      sent: () => set(this.troubles.get(key) ?? null),
      answered: () => set(null),
      clear: () => {
        if (this.troubles.delete(key)) this.tell();
      },
    };
  }

  private tell(): void {
    const all = [...this.troubles.values()];
    const worst = all.includes(null) ? null : (all.find((trouble) => trouble?.needsLab) ?? all[0] ?? null);
    if (worst?.reason === this.told?.reason) return;
    this.told = worst;
    this.onTrouble(worst);
  }
}
