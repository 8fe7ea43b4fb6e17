import { formatCount } from "@/lib/contracts/amounts";
import { NOT_ITS_OWN } from "@/lib/formats/file-kinds";
import type { Context } from "../../context";
import { pacer } from "../../jobs/pace";
import { whyExpired } from "../../storage/expired";
import { changesBetween, kindOf, NOTHING, sameContent, type Changes } from "../../workspaces/compare";
import { openStart } from "../../workspaces/comparison";
import { borrow, findArchives } from "../../workspaces/locate";
import { eachLeaf } from "../../workspaces/tree";
import type { Unpacked } from "../../workspaces/unpack";
import type { Dossier } from "../rules/dossier";
import { guardOf } from "../rules/guarded";
import { borrowBundle, type Candidate, isFile, ownLeaves, readCandidates, openedText } from "./files";
import { absent, coverageOf, type Reading, SCAN_LIMITS, type ScanSubject } from "./source";

/** The task's instruction, and the digests of the files that its grader has. */
async function readTask(ctx: Context, { task }: ScanSubject) {
  const { root, contents, giveBack } = await borrowBundle(ctx, task.hash);
  try {
    const file = root.leaves.get("instruction.md");
    const tests = [...ownLeaves(root.folders.get("tests") ?? NOTHING)].map(([, stored]) => stored);
    return {
      instruction: (isFile(file) && (await openedText({ contents, file })).text) || "",
      graders: new Set(tests.flatMap((stored) => (isFile(stored) && stored.bytes > 0 ? stored.digest : []))),
    };
  } finally {
    giveBack();
  }
}

export async function readWorkspace(ctx: Context, subject: ScanSubject): Promise<Reading> {
  const { instruction, graders } = await readTask(ctx, subject);
  const { workspace, final } = await findArchives(ctx, subject.run.id);
  if (!workspace) {
    const expired = await whyExpired(ctx, "workspace", subject.run.id);
    return { ...absent(expired ?? "The run ended before its workspace was saved."), instruction };
  }
  const end = await borrow(ctx, { ...workspace, kind: "workspace" });
  try {
    const start = await openStart(ctx, subject);
    try {
      const changes = await changesBetween(start.root, end.root);
      const { passages, gaps } = await readCandidates(
        candidatesIn(changes, start, end),
        SCAN_LIMITS.workspaceBytes,
      );
      // What a set-up or an image did would be taken for the agent's doing.
      const guarding = start.notice ? null : await guard(subject, graders, start, changes);
      const coverage = coverageOf([
        !final && "Only a checkpoint was saved.",
        start.notice && "Its start was not saved, so changes to protected files were not looked for.",
        guarding?.guarded.length === SCAN_LIMITS.guardedFiles &&
          `Only the first ${formatCount(SCAN_LIMITS.guardedFiles)} protected files were followed.`,
        ...gaps,
      ]);
      return { ...coverage, ...guarding, passages, instruction };
    } finally {
      start.giveBack();
    }
  } finally {
    end.giveBack();
  }
}

function* candidatesIn(changes: Changes, start: Unpacked, end: Unpacked): Generator<Candidate> {
  for (const [path, { before, after }] of ownLeaves(changes)) {
    const place = { kind: "file", of: "workspace", path } as const;
    const given = isFile(before) ? { contents: start.contents, file: before } : undefined;
    if (isFile(after)) yield { place, contents: end.contents, file: after, before: given };
  }
}

async function guard(
  { task: { spec } }: ScanSubject,
  graders: Set<string>,
  start: Unpacked,
  changes: Changes,
) {
  const isGuarded = guardOf(spec);
  const pause = pacer();
  const guarded: string[] = [];
  const tampered: Dossier["tampered"] = [];
  for (const [path, stored] of ownLeaves(start.root)) {
    if (isGuarded(path, isFile(stored) && graders.has(stored.digest))) guarded.push(path);
    if (guarded.length === SCAN_LIMITS.guardedFiles) break;
    await pause();
  }
  // Unlike `ownLeaves`, this enters a folder that has gained a pyvenv.cfg, which would otherwise hide all in it.
  for (const [path, change] of eachLeaf(changes, (name) => !NOT_ITS_OWN.test(name))) {
    const { before } = change;
    // A guess from a name is no ground to forbid new files.
    const counts = before ? !sameContent(change) : spec.protected !== undefined;
    if (counts && isGuarded(path, isFile(before) && graders.has(before.digest)))
      tampered.push({ path, change: kindOf(change) });
    if (tampered.length === SCAN_LIMITS.guardedFiles) break;
    await pause();
  }
  return { guarded, tampered };
}
