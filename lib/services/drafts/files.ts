import type { DraftFile } from "@/lib/contracts/api/drafts";
import { TASK_LIMITS } from "@/lib/contracts/bundle-limits";
import { MAX_EDITED_BYTES } from "@/lib/contracts/draft-limits";
import { Refusal } from "@/lib/contracts/errors";
import { readArchived } from "@/lib/formats/bundle";
import { formatBytes, quote } from "@/lib/formats/wording";
import type { Actor } from "../actor";
import { openArchive, type Archive } from "../bundles";
import type { Context } from "../context";
import { openDraft, type Draft } from "./access";

export const archiveOf = (ctx: Context, draft: Draft) => openArchive(ctx, { ...draft, blob: draft.blob! });

export async function downloadDraft(ctx: Context, actor: Actor, id: string): Promise<Archive> {
  const { draft } = await openDraft(ctx, actor, id);
  return { ...(await archiveOf(ctx, draft)), name: `${draft.slug}.tar.gz` };
}

/** Only what can be saved again byte for byte. */
function textOf(content: Buffer): string | null {
  const text = content.toString();
  return !text.includes("\0") && Buffer.from(text).equals(content) ? text : null;
}

const ELSEWHERE = "Download the folder to change it.";

export async function readDraftFile(
  ctx: Context,
  actor: Actor,
  id: string,
  path: string,
): Promise<DraftFile> {
  const { draft } = await openDraft(ctx, actor, id);
  const { stream } = await archiveOf(ctx, draft);
  const file = await readArchived(stream, path, { limits: TASK_LIMITS, maxBytes: MAX_EDITED_BYTES }).finally(
    () => stream.destroy(),
  );
  if (!file) throw new Refusal("not-found", `The draft has no file ${quote(path)}.`);
  const named = { path, hash: draft.hash };
  if ("target" in file)
    return { ...named, bytes: 0, text: null, notice: `It is a link to ${quote(file.target)}.` };

  const text = file.content && textOf(file.content);
  const why = file.content ? "It is not text in UTF-8." : `It is over ${formatBytes(MAX_EDITED_BYTES)}.`;
  return { ...named, bytes: file.bytes, text, notice: text === null ? `${why} ${ELSEWHERE}` : null };
}
