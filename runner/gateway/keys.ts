import { Scrubber } from "../scrub";
import type { GatewayOptions } from "./options";

const MARK = "[secret key]";
/** A shorter key is a placeholder for a local server, and may be any word of a reply. */
const SHORTEST = 8;

/** The providers' keys, and the means to keep them from the agent. */
export class ProviderKeys {
  private current: Record<string, string> = {};
  private readonly everHeld = new Set<string>();
  private readonly scrubber = new Scrubber();
  private reading: Promise<void> | null = null;

  constructor(private readonly read: GatewayOptions["keys"]) {}

  of(provider: string): string | undefined {
    return Object.hasOwn(this.current, provider) ? this.current[provider] : undefined;
  }

  async load(fresh: boolean): Promise<void> {
    const read = Object.entries(await this.read(fresh)).map(
      ([provider, key]) => [provider, key.trim()] as const,
    );
    this.current = Object.fromEntries(read);
    for (const [, key] of read.filter(([, key]) => key.length >= SHORTEST)) {
      this.everHeld.add(key);
      this.scrubber.add({ key });
    }
  }

  /** If the portal does not answer, the keys stay as they were. */
  refresh(): Promise<void> {
    this.reading ??= this.load(true)
      .catch(() => undefined)
      .finally(() => (this.reading = null));
    return this.reading;
  }

  /** For what a model wrote, which must otherwise arrive as it was written. */
  hide(text: string): string {
    for (const key of this.everHeld) text = text.replaceAll(key, MARK);
    return text;
  }

  /** An error may also quote a key encoded, shortened or starred out. */
  hideInError(text: string): string {
    const quotesKey = (word: string) =>
      [...this.everHeld].some(
        (key) =>
          word.includes(key.slice(0, SHORTEST)) ||
          word.includes(key.slice(-SHORTEST)) ||
          word.includes(`*${key.slice(-4)}`),
      );
    const plain = text.replace(/\\(?:u00([2-7][0-9a-f])|(.))/gi, (escape, code?: string, letter?: string) =>
      code
        ? JSON.stringify(String.fromCharCode(parseInt(code, 16))).slice(1, -1)
        : letter === "/"
          ? "/"
          : escape,
    );
    return this.scrubber
      .text(plain)
      .replace(/(?<!\\)[\w*.-]{8,}/g, (word) => (quotesKey(word) ? MARK : word));
  }
}
