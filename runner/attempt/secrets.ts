import type { Grant } from "@/lib/contracts/grant";
import { attemptSecretsSchema } from "@/lib/contracts/secrets";
import type { Transfers } from "../portal/transfers";
import { Scrubber } from "../scrub";

/** The lab's secrets that an attempt was granted. They are fetched under its lease, and never written down. */
export class GrantedSecrets {
  readonly scrubber = new Scrubber();
  readonly #values = new Map<string, string>();
  readonly #keys: [provider: string, name: string][];
  readonly #variables: string[];

  constructor(grant: Grant | undefined) {
    this.#keys = Object.entries(grant?.keys ?? {});
    this.#variables = grant?.variables ?? [];
  }

  /** Fetches their current values. Gives the names of those that the lab has deleted. */
  async load(transfers: Transfers): Promise<string[]> {
    const names = new Set([...this.#keys.map(([, name]) => name), ...this.#variables]);
    if (names.size === 0) return [];
    const { secrets, retired } = await transfers.ask("secrets", null, attemptSecretsSchema);
    // After a restart, the agent's files may hold a value that the lab has since replaced.
    for (const { name, value } of retired) this.scrubber.add({ [name]: value });
    this.scrubber.add(secrets);
    this.#values.clear();
    for (const [name, value] of Object.entries(secrets)) this.#values.set(name, value);
    return [...names].filter((name) => !this.#values.has(name));
  }

  /** By provider. These never enter a sandbox. */
  get keys(): Record<string, string> {
    return this.#valuesOf(this.#keys);
  }

  get variables(): Record<string, string> {
    return this.#valuesOf(this.#variables.map((name) => [name, name]));
  }

  #valuesOf(wanted: [string, string][]): Record<string, string> {
    return Object.fromEntries(
      wanted.flatMap(([as, name]) => {
        const value = this.#values.get(name);
        return value === undefined ? [] : [[as, value] as const];
      }),
    );
  }
}
