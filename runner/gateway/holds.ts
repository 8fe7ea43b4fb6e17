import type { Trouble } from "./options";

export interface Hold {
  set(trouble: Trouble): void;
  clear(): void;
}

/** Makes one state of the troubles of all the calls that are held, and tells each change of it. */
export class Holds {
  private readonly troubles = new Map<symbol, Trouble>();
  private told: Trouble | null = null;

  constructor(private readonly onTrouble: (trouble: Trouble | null) => void) {}

  open(): Hold {
    const key = Symbol();
    return {
      set: (trouble) => {
        this.troubles.set(key, trouble);
        this.tell();
      },
      clear: () => {
        if (this.troubles.delete(key)) this.tell();
      },
    };
  }

  private tell(): void {
    const all = [...this.troubles.values()];
    const worst = all.find(({ needsLab }) => needsLab) ?? all[0] ?? null;
    if (worst?.reason === this.told?.reason) return;
    this.told = worst;
    this.onTrouble(worst);
  }
}
