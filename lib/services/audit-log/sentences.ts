import { counted } from "@/lib/contracts/amounts";
import { formatZonedTime } from "@/lib/contracts/format-time";
import type { ActRow } from "./rows";
import { describeRuleChange, describeTrackChange, trackBudget } from "./rule-sentences";

export const actorName = (user: ActRow["by"]) => user?.name ?? user?.email ?? "someone";

/** The names of what an act was done to, and readers of its detail. */
function wordsOf({ act: { detail, subject }, ...row }: ActRow) {
  const text = (key: string) => [detail[key] ?? []].flat().map(String).join(", ");
  const entry = `“${row.entry?.name ?? "a removed entry"}”${row.lab ? ` of ${row.lab.name}` : ""}`;
  return {
    ...{ detail, subject, text, entry },
    count: (key: string, what: string) => {
      const value = detail[key];
      return counted(Array.isArray(value) ? value.length : Number(value), what);
    },
    run: `run ${row.run?.number} on ${row.task} by ${entry}`,
    lab: row.lab?.name ?? text("lab"),
    runner: `the runner “${row.runner}”`,
    person: actorName(row.person),
    task: `the task “${text("task")}”`,
    track: `the track “${text("track")}”`,
  };
}

/** What each action says of its author. A test fails for an action that is missing here. */
export const SENTENCES: Record<string, (words: ReturnType<typeof wordsOf>) => string> = {
  "benchmark.created": () => "created the benchmark",
  "benchmark.pushed": ({ text }) =>
    `pushed the benchmark's files${text("tracks") && ` (tracks set: ${text("tracks")})`}`,
  "benchmark.catalog-loaded": () => "loaded the catalog's description, tracks and published results",
  "benchmark.edition-pinned": ({ text }) => `pinned edition ${text("number")}`,
  "correction.proposed": () => "proposed a correction",
  "correction.raised": () => "chose another remedy for a correction",
  "correction.regrade-started": () => "started a correction's regrade",
  "correction.discarded": () => "discarded a correction",
  "correction.applied": ({ text }) => `applied a correction as edition ${text("edition")}`,
  "rules.changed": ({ detail }) => describeRuleChange(detail),
  "track.added": ({ track, detail }) => `added ${track} (${trackBudget(detail.after)})`,
  "track.changed": ({ detail }) => describeTrackChange(detail),
  "track.closed": ({ track }) => `closed ${track} to new runs`,
  "track.reopened": ({ track }) => `reopened ${track}`,
  "track.removed": ({ track }) => `removed ${track}, which had no entries`,

  "draft.created": ({ task }) => `began a draft of ${task}`,
  "draft.edited": ({ task }) => `edited a draft of ${task}`,
  "draft.discarded": ({ task }) => `discarded a draft of ${task}`,
  "draft.submitted": ({ task }) => `asked to publish a draft of ${task}`,
  "check.started": ({ task }) => `started the check of ${task}`,
  "check.cancelled": ({ task }) => `stopped the check of ${task}`,
  "proposal.made": ({ task, lab }) => `proposed ${task} for the lab ${lab}`,
  "proposal.withdrawn": ({ task }) => `withdrew the proposal of ${task}`,
  "proposal.accepted": ({ task }) => `accepted the proposal of ${task} as a draft`,
  "proposal.declined": ({ task }) => `declined the proposal of ${task}`,
  "task.withheld": ({ task }) => `held out ${task}, so its trajectories are withheld from the public`,
  "task.disclosed": ({ task }) => `stopped holding out ${task}`,

  "submission.created": ({ entry, detail }) => `submitted ${detail.smoke ? "a smoke run of " : ""}${entry}`,
  "submission.extended": ({ entry, track }) => `extended ${entry} on ${track}`,
  "submission.cancelled": ({ entry, count }) => `cancelled ${count("runs", "unfinished run")} by ${entry}`,
  "import.created": ({ count, lab }) => `imported ${count("runs", "run")} for ${lab}`,
  "snapshot.create": () => "froze the board in a snapshot",
  "entry.published": ({ entry, detail }) =>
    `published ${entry}${detail.embargo ? " as its embargo ended" : ""}`,
  "entry.withdrawn": ({ entry }) => `withdrew ${entry}`,
  "entry.restored": ({ entry }) => `put ${entry} back on the board`,
  "entry.source-given": ({ entry }) => `gave a published source for ${entry}`,
  "entry.cutoff-set": ({ entry, text }) =>
    `changed the training cut-off of ${entry} from ${text("from") || "unknown"} to ${text("to") || "unknown"}`,
  "entry.embargo-set": ({ entry, text }) =>
    text("until")
      ? `embargoed ${entry} until ${formatZonedTime(`${text("until").slice(0, 19)}Z`)}`
      : `left ${entry} private with no end`,
  "entry.review-link-created": ({ entry }) => `made a reviewers' link to ${entry}`,
  "entry.review-link-revoked": ({ entry }) => `revoked a reviewers' link to ${entry}`,
  "entry.disqualified": ({ entry, count }) => `disqualified ${count("runs", "run")} by ${entry}`,
  "entry.audited": ({ entry, count }) => `marked ${count("runs", "run")} by ${entry} as audited`,
  "entry.unaudited": ({ entry }) => `took the audited mark from ${entry}`,
  "trajectories.shared": ({ entry }) => `made the trajectories of ${entry} public`,
  "trajectories.unshared": ({ entry }) => `stopped sharing the trajectories of ${entry}`,

  "run.disqualified": ({ run }) => `disqualified ${run}`,
  "run.reinstated": ({ run }) => `reinstated ${run}`,
  "run.audited": ({ run }) => `marked ${run} as audited`,
  "run.unaudited": ({ run }) => `took the audited mark from ${run}`,
  "run.tagged": ({ run, text }) => `set the failure modes of ${run} to ${text("modes") || "none"}`,
  "run.released": ({ run }) => `released ${run}, which was held, to be tried again with its seed`,
  "run.resumed": ({ run }) => `resumed ${run}`,
  "flag.dismissed": ({ run, count }) => `dismissed ${count("flags", "flag")} on ${run}`,
  "flag.reopened": ({ run, count }) => `reopened ${count("flags", "flag")} on ${run}`,
  "ruling.replied": ({ run }) => `replied to the ruling on ${run}`,
  "ruling.answered": ({ run }) => `answered the lab about the ruling on ${run}`,
  "leaf.overridden": ({ run }) => `overrode the judge on a rubric leaf of ${run}`,
  "leaf.restored": ({ run }) => `restored the judge's grade on a rubric leaf of ${run}`,
  "judging.renewed": ({ run }) => `renewed the judges' allowance for ${run}`,
  "paper.audited": ({ entry, count }) => `audited a paper by ${entry}, and raised ${count("flags", "flag")}`,
  "inspection.requested": ({ run, text }) => `asked ${text("model")} to inspect ${run}`,
  "inspector.set": ({ text }) => `set the model inspector to ${text("model")}`,
  "inspector.removed": () => "turned the model inspector off",

  "backup.requested": () => "asked for a backup of the whole installation",
  "backup.restored": ({ text }) => `restored this installation from a backup of ${text("takenAt")}`,
  "maintainer.added": ({ person }) => `made ${person} a maintainer`,
  "maintainer.removed": ({ person }) => `removed ${person} as a maintainer`,
  "runner.registered": ({ runner }) => `registered ${runner}`,
  "runner.secret-rotated": ({ runner }) => `rotated the secret of ${runner}`,
  "runner.drained": ({ runner }) => `drained ${runner}`,
  "runner.undrained": ({ runner }) => `let ${runner} take runs again`,
  "runner.revoked": ({ runner }) => `revoked ${runner}`,
  "message.redelivered": () => "sent a message to a runner again",
  "price.set": ({ subject }) => `set the price of ${subject}`,
  "price.deleted": ({ subject }) => `removed the portal's own price of ${subject}`,
  "storage.retention-set": ({ subject, detail, count }) =>
    `set ${subject} files to be kept ${detail.days === null ? "for good" : `for ${count("days", "day")}`}`,
  "storage.collected": ({ count }) =>
    `removed ${count("expired", "expired file")} and ${count("removed", "file")} that nothing named`,
  "quota.default-set": ({ count }) => `set the default quota to ${count("hours", "hour")}`,
  "quota.set": ({ lab, detail, count }) =>
    `set the quota of ${lab} to ${detail.hours === null ? "the default" : count("hours", "hour")}`,

  "lab.created": ({ lab }) => `created the lab ${lab}`,
  "lab.invited": ({ lab, text }) => `invited a new ${text("role")} to ${lab}`,
  "lab.invitation-withdrawn": ({ lab }) => `withdrew an invitation to ${lab}`,
  "lab.joined": ({ lab }) => `joined ${lab}`,
  "lab.role-changed": ({ lab, person, text }) => `changed the role of ${person} in ${lab} to ${text("role")}`,
  "lab.member-removed": ({ lab, person }) => `removed ${person} from ${lab}`,
  "token.created": ({ lab, detail }) =>
    `made an API token for ${lab}${detail.maintainer ? ", with a maintainer's powers" : ""}`,
  "token.revoked": () => "revoked an API token",
  "secret.set": ({ lab, text, detail }) =>
    `${detail.replaced ? "replaced" : "stored"} the secret ${text("name")} of ${lab}`,
  "secret.deleted": ({ lab, text }) => `deleted the secret ${text("name")} of ${lab}`,
  "secret.sent": ({ lab, text }) => `sent ${text("names")} of ${lab} to a runner`,
  "secret.resealed": () => "encrypted the stored secrets again, under the newest master key",
};

export function sentenceOf(who: string, row: ActRow): string {
  const { action, subject } = row.act;
  return `${who} ${SENTENCES[action]?.(wordsOf(row)) ?? `did ${action} to ${subject}`}.`;
}

export function noteOf({ act: { detail } }: ActRow): string | null {
  const note = detail.reason ?? detail.note;
  return typeof note === "string" && note !== "" ? note : null;
}
