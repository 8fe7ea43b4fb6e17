import type { Sql } from "postgres";
import type { Api } from "@/lib/client/api";
import { median } from "@/lib/scoring";
import { millisecondsOf, receive } from "../board-page-probes";
import { SLUG } from "./seed";

export interface Installation {
  url: string;
  api: Api;
  sql: Sql;
}

const WARMING = 10;
const SAMPLES = 31;

export const BOARD = `/benchmarks/${SLUG}`;
/** The page cache passes over an address with a parameter that it does not know. */
const RENDERED = `${BOARD}?uncached=1`;

/** Gives another run, and its entry, each time, so that no page is asked for because its rows are at hand. */
export async function picker({ sql }: Installation) {
  const found = await sql<{ run: string; entry: string }[]>`
    select runs.id run, entry_id entry from runs join submissions on submissions.id = submission_id
    where status = 'graded' order by runs.id limit 1000`;
  let next = 0;
  return () => found[next++ % found.length]!;
}

interface Subject {
  run: string;
  entry: string;
}

interface Probe {
  what: string;
  path(subject: Subject): string;
  afterResult?: boolean;
}

const entryPage = ({ entry }: Subject) => `/entries/${entry}`;

export const PAGES: Probe[] = [
  { what: "Board", path: () => BOARD },
  { what: "Entry", path: entryPage },
  { what: "Run", path: ({ run }) => `/runs/${run}` },
];

export const PROBES: Probe[] = [
  { what: "Board, cached", path: () => BOARD },
  { what: "Board, rendered", path: () => RENDERED },
  { what: "Board, last page by mean, rendered", path: () => `${RENDERED}&sort=mean&page=100` },
  { what: "Board, first after a new result", path: () => BOARD, afterResult: true },
  ...PAGES.slice(1),
  { what: "Entry, first after a new result", path: entryPage, afterResult: true },
];

/** A newer grade takes the place of the run's last, which moves its entry's score. */
const regrade = ({ sql }: Installation, { run }: Subject) => sql`
  insert into grades (run_id, task_version_id, results, created_at)
  select id, task_version_id, jsonb_build_object('main', jsonb_build_object('value', 1 + random())), now()
  from runs where id = ${run}`;

/** For each probe, each installation's median. They take turns, so that whatever else the machine does slows both. */
export async function latencies(installations: Installation[]): Promise<number[][]> {
  const picks = await Promise.all(installations.map(picker));
  const medians = [];
  for (const probe of PROBES) {
    const samples = installations.map((): number[] => []);
    for (let turn = 0; turn < WARMING + SAMPLES; turn++) {
      for (const [index, installation] of installations.entries()) {
        const subject = picks[index]!();
        if (probe.afterResult) await regrade(installation, subject);
        samples[index]!.push(await millisecondsOf(() => receive(installation.url + probe.path(subject))));
      }
    }
    medians.push(samples.map((each) => median(each.slice(WARMING))));
  }
  return medians;
}
