import { counted, formatCount } from "@/lib/contracts/amounts";
import { Refusal } from "@/lib/contracts/errors";
import { meanOverall, PAPER_LIMITS, type ImportedPaper } from "@/lib/contracts/papers";
import { nameOf, numberOf } from "../json";
import { outcome, quoteNames } from "./figures";
import type { InputFolder } from "./folder";
import type { EntryPart } from "./input";
import { OUTSIDE_REVIEW, PAPER_FILES, REVIEWS, TOPIC_AND_TRIAL } from "./researcharena-folders";
import { outsideReviewOf, panelOf } from "./researcharena-reviews";
import { scrubPaper } from "./scrub-paper";

/** Averages are stored to two places. */
const ROUNDING = 0.01;

export interface PaperFolder {
  path: string;
  agent: string | null;
  topic: string;
  trial: string;
  paper: ImportedPaper;
  storedMean: number | null;
  cut: boolean;
}

/** Of a paper's folder it opens the paper and its reviews, and none of its code or results. */
export async function openPaperFolder(folder: InputFolder): Promise<PaperFolder> {
  const { path } = folder;
  const [name = "", above] = path.split("/").reverse();
  const [, topic = "", trial = ""] = TOPIC_AND_TRIAL.exec(name) ?? [];
  const panel = await folder.fields(REVIEWS);
  const outside = await folder.fields(OUTSIDE_REVIEW);
  const [source, format] = Object.entries(PAPER_FILES).find(([name]) => folder.names.includes(name)) ?? [];
  const text = (source && (await folder.text(source))) || null;
  const paper = scrubPaper({
    title: nameOf(outside?.paper_title) ?? nameOf((await folder.fields("idea.json"))?.title),
    format: format ?? "text",
    text,
    reviews: panel ? panelOf(panel, `${path}/${REVIEWS}`) : [],
    outsideReview: outside && outsideReviewOf(outside, `${path}/${OUTSIDE_REVIEW}`),
  });
  // What lies above a folder at the top of an archive is the archive's name.
  const inFolder = above !== undefined && !/\.(zip|tar|tgz|gz)$/i.test(above);
  return {
    ...{ path, topic, trial, paper },
    agent: inFolder ? above : nameOf(outside?.agent),
    storedMean: numberOf(panel?.avg_score),
    cut: (text?.length ?? 0) > PAPER_LIMITS.textChars,
  };
}

export function readPapers(
  folders: PaperFolder[],
  entry: string | undefined,
  notices: string[],
): EntryPart[] {
  notices.push(...aboutPapers(folders));
  return folders.map(({ path, agent, topic, trial, paper }) => {
    const name = agent ?? entry;
    if (name === undefined) {
      throw new Refusal(
        "invalid",
        `${path} does not say which agent wrote it. Give the folder above it, or a name for the entry.`,
      );
    }
    const scored = outcome(new Map([["", meanOverall(paper.reviews)]]), [""]);
    const runs = [{ task: topic, run: trial, ...scored, costUsd: null, hours: null, paper }];
    return { path, entry: { name, model: null, people: null, budget: null, date: null, claims: [], runs } };
  });
}

function aboutPapers(folders: PaperFolder[]): string[] {
  const say = (which: (folder: PaperFolder, mean: number | null) => boolean, what: string) => {
    const paths = folders.filter((folder) => which(folder, meanOverall(folder.paper.reviews)));
    const names = quoteNames(paths.map(({ path }) => path.split("/").slice(-2).join("/")));
    return paths.length > 0 ? [`${counted(paths.length, "paper")} ${what}: ${names}.`] : [];
  };
  const unrated = folders
    .flatMap(({ paper }) => paper.reviews)
    .filter(({ overall, dimensions }) => overall !== null && Object.keys(dimensions).length === 0);
  return [
    ...say((_, mean) => mean === null, "had no review with a score, and counted as failed"),
    ...say(
      ({ paper }, mean) => mean !== null && paper.reviews.some(({ overall }) => overall === null),
      "had a reviewer who gave no score, and got the mean of the others",
    ),
    ...say(
      ({ storedMean }, mean) => mean !== null && Math.abs(mean - (storedMean ?? mean)) > ROUNDING,
      "had a stored average that its reviews do not give, and got the mean of the reviews",
    ),
    ...say(({ cut }) => cut, `had to be cut to ${formatCount(PAPER_LIMITS.textChars)} characters`),
    ...(unrated.length > 0
      ? [`${counted(unrated.length, "review")} rated no dimension, and counted for the overall score alone.`]
      : []),
  ];
}
