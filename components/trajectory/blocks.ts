import type { PartView } from "@/lib/contracts/api/trajectories";

export interface Block {
  part: PartView;
  /** These two are a call's. */
  given: PartView[];
  results: PartView[];
}

const LAST: PartView["kind"][] = ["tools", "extra"];

/** Puts each call's arguments and results with it. A result that names no call goes to a step's only one. */
export function blocksOf(parts: PartView[]): Block[] {
  const blocks: Block[] = [];
  const calls: Block[] = [];
  for (const part of parts) {
    const named = calls.filter((call) => (part.call ? call.part.call === part.call : calls.length === 1));
    const caller = named.find(({ results }) => results.length === 0) ?? named[0];
    if (part.kind === "argument" && calls.length > 0) calls.at(-1)!.given.push(part);
    else if (part.kind === "result" && caller) caller.results.push(part);
    else blocks.push({ part, given: [], results: [] });
    if (part.kind === "call") calls.push(blocks.at(-1)!);
  }
  return blocks.sort((a, b) => Number(LAST.includes(a.part.kind)) - Number(LAST.includes(b.part.kind)));
}
