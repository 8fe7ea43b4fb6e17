import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { Refusal } from "@/lib/contracts/errors";
import type { Context } from "../context";

/** Anyone may read the manual. `name` is a path below its folder, without `.md`; "" is the index. */
export async function getManualPage({ policy }: Context, name: string): Promise<string> {
  const wanted = name === "" ? "README.md" : `${name}.md`;
  // The name is only compared, so it cannot lead out of the folder.
  const file = (await readdir(policy.manualDir, { recursive: true })).find((each) => each === wanted);
  if (!file || name === "README") throw new Refusal("not-found", "The manual has no such page.");
  const markdown = await readFile(path.join(policy.manualDir, file), "utf8");
  return markdown.replaceAll("\r\n", "\n");
}
