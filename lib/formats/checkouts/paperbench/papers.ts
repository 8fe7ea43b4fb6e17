import { isRefusal, Refusal } from "@/lib/contracts/errors";
import { blockedAddressSchema } from "@/lib/contracts/network";
import { decodeText } from "../../text";
import { quote } from "../../wording";
import { existsIn, readFrom } from "../files";

/** From the project's folder, and from the root of the repository that holds it. */
const DATA_FOLDERS = ["data", "project/paperbench/data"];

export const PAPER = {
  text: "paper.md",
  pdf: "paper.pdf",
  assets: "assets",
  addendum: "addendum.md",
  judgeAddendum: "judge.addendum.md",
  blacklist: "blacklist.txt",
  rubric: "rubric.json",
  config: "config.yaml",
} as const;

/** The path of a checkout's data folder within it. */
export async function dataFolderOf(checkout: string): Promise<string | null> {
  for (const data of DATA_FOLDERS) if (await existsIn(checkout, `${data}/papers`)) return data;
  return null;
}

/** The repository's .lfsconfig has a plain pull leave the papers out. */
export const PULL = `git lfs pull --exclude ""`;

async function textOf(checkout: string, name: string): Promise<string> {
  const bytes = await readFrom(checkout, name).catch((error: unknown) => {
    throw isRefusal(error)
      ? new Refusal(error.code, error.message.replace('"git lfs pull"', `\`${PULL}\``))
      : error;
  });
  return decodeText(bytes, name).text;
}

const textIfAny = async (checkout: string, name: string) =>
  (await existsIn(checkout, name)) ? textOf(checkout, name) : null;

/** What a judge is given of the paper in that folder. */
export async function readPaper(checkout: string, folder: string) {
  return {
    text: await textOf(checkout, `${folder}/${PAPER.text}`),
    addendum: await textIfAny(checkout, `${folder}/${PAPER.addendum}`),
    judgeAddendum: await textIfAny(checkout, `${folder}/${PAPER.judgeAddendum}`),
  };
}

/** One address a line. A paper with none has the word "none". */
export async function readBlacklist(checkout: string, folder: string): Promise<string[]> {
  const name = `${folder}/${PAPER.blacklist}`;
  const text = await textOf(checkout, name);
  if (text.trim() === "")
    throw new Refusal("invalid", `${name} is empty. If nothing is forbidden, write "none" in it.`);
  return text.split("\n").flatMap((line, at) => {
    const address = line.trim();
    if (/^(#.*|none|)$/i.test(address)) return [];
    if (blockedAddressSchema.safeParse(address).success) return [address];
    throw new Refusal("invalid", `${name}, line ${at + 1}: ${quote(address)} is not a web address.`);
  });
}

export async function readTitle(checkout: string, folder: string): Promise<string | null> {
  const config = await textIfAny(checkout, `${folder}/${PAPER.config}`);
  return /^title:[ \t]*(["']?)(\S.*?)\1[ \t]*$/m.exec(config ?? "")?.[2] ?? null;
}
