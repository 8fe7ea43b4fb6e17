import { formatGap, formatScore, NONE } from "@/lib/boards/format";
import type { BenchmarkView, EntryTask } from "@/lib/contracts/api/boards";
import { isCounted } from "@/lib/contracts/status";
import { own, statLabel, type Stat } from "@/lib/scoring";
import { NORMALIZATION_WORDS } from "../board/glossary";
import { Link } from "../ui/link";
import { Section } from "../ui/section";
import { FigureHeads, Table } from "../ui/table";
import { RunStatusOf } from "./run-status";
import { TaskValues } from "./task-values";
import { nameRun } from "./wording";

interface Props {
  benchmark: BenchmarkView;
  found: EntryTask;
}

const paperAddress = ({ entry, task }: EntryTask, { id, run }: EntryTask["runs"][number]) =>
  id ? `/runs/${id}/paper` : `/entries/${entry.id}/tasks/${task.slug}/paper?run=${encodeURIComponent(run)}`;

export function RunValues({ benchmark: { normalization, floor }, found }: Props) {
  const columns = found.runs.map((run) => ({
    values: run,
    final: isCounted(run.status),
    head: (
      <>
        <span title={run.run} className="ml-auto block max-w-36 truncate text-ink">
          {run.id ? (
            <Link href={`/runs/${run.id}`} className="link">
              {nameRun(run.run)}
            </Link>
          ) : (
            nameRun(run.run)
          )}
        </span>
        <RunStatusOf id={run.id} status={run.status} />
        {isCounted(run.status) && !run.counted && <span className="block">not counted yet</span>}
        {run.hasPaper && (
          <Link href={paperAddress(found, run)} className="link block">
            Paper and reviews
          </Link>
        )}
      </>
    ),
  }));
  return (
    <Section
      title="Raw values"
      about={`${NORMALIZATION_WORDS[normalization]} A run with no result counts as ${formatScore(floor ?? 0, found.unit)}.`}
    >
      <TaskValues {...found} columns={columns} normalized={normalization !== "none"} />
    </Section>
  );
}

/** Each panel's measures for each run, where the runs have any. */
export function RunMeasures({ benchmark, found: { runs } }: Props) {
  return benchmark.about.panels.map(({ slug, title, unit, measures }) => {
    const given = measures.filter(({ key }) => runs.some((run) => own(run.measures, key) !== undefined));
    return (
      given.length > 0 && (
        <Section key={slug} title={title}>
          <Table label={title}>
            <FigureHeads first="Measure" names={runs.map(({ run }) => nameRun(run))} />
            <tbody>
              {given.map(({ key, label }) => (
                <tr key={key}>
                  <th scope="row">{label}</th>
                  {runs.map(({ run, measures }) => (
                    <td key={run} className="number">
                      {formatScore(own(measures, key) ?? null, unit)}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </Table>
        </Section>
      )
    );
  });
}

export function PublishedValues({ benchmark: { normalization }, found }: Props) {
  const { aggregates, unit } = found;
  const columns = aggregates.flatMap(({ stat, raw }) =>
    raw ? { head: statLabel(stat as Stat), values: raw, final: false } : [],
  );
  return (
    <>
      <Section
        title="Published scores"
        about={`Its runs are not published. The published score is what counts on the board${columns.length > 0 ? ", even where the raw values printed with it give another" : ""}.`}
      >
        <Table label="Published scores">
          <thead>
            <tr>
              <th scope="col">Statistic</th>
              {["Published", "From its raw values", "Difference"].map((head) => (
                <th key={head} scope="col" className="number whitespace-normal">
                  {head}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {aggregates.map(({ stat, published, raw }) => {
              const ours = raw?.score ?? null;
              return (
                <tr key={stat}>
                  <th scope="row">{statLabel(stat as Stat)}</th>
                  <td className="number font-semibold">
                    {published === null ? "no valid result" : formatScore(published, unit)}
                  </td>
                  <td className="number">
                    {raw ? formatScore(ours, unit) : <span className="text-muted">none printed</span>}
                  </td>
                  <td className="number">
                    {ours === null || published === null ? NONE : formatGap(ours - published, unit)}
                  </td>
                </tr>
              );
            })}
          </tbody>
        </Table>
      </Section>
      <Section
        title="Raw values"
        about={
          columns.length > 0
            ? `As printed, with a dash where its source prints none. ${NORMALIZATION_WORDS[normalization]}`
            : "Its source prints none. These are the task’s own."
        }
      >
        <TaskValues {...found} columns={columns} normalized={normalization !== "none"} />
      </Section>
    </>
  );
}
