import { slugSchema } from "@/lib/contracts/common";
import { slugOf } from "@/lib/contracts/slug";
import { MAX_METRICS, MAX_SUBTASKS, type Metric, type Subtask } from "@/lib/contracts/task";
import { badLine, plainName } from "../table/layout";
import { quote, quoteAll } from "../wording";
import { TABLE } from "./header";

export interface MetricPlace {
  subtask: Subtask;
  metric: Metric;
}

const ARROW = /\(?[↑↓]\)?/g;

export const arrowIn = (name: string) =>
  name.includes("↓") ? "lower" : name.includes("↑") ? "higher" : null;

const namesOf = ({ slug, title }: Subtask | Metric) => [plainName(slug), plainName(title)];
const titleIn = (typed: string) => typed.replace(ARROW, "").replace(/\s+/g, " ").trim();

const isCalled = (item: Subtask | Metric, name: string) =>
  namesOf(item).includes(plainName(name)) || item.slug === slugOf(name);

/** Some names differ only in their punctuation, as "C" and "C++" do. */
const isSpelled = ({ slug, title }: Subtask | Metric, name: string) =>
  [slug, title.toLowerCase()].includes(titleIn(name).toLowerCase());

const findCalled = <Item extends Subtask | Metric>(items: Item[], name: string) =>
  items.find((item) => isSpelled(item, name)) ?? items.find((item) => isCalled(item, name));

function named(typed: string, line: number) {
  const title = titleIn(typed);
  const slug = slugSchema.safeParse(title).data ?? slugOf(title);
  if (slug === "")
    throw badLine(TABLE, line, `${quote(typed)} needs a Latin letter or a digit to make a slug of.`);
  return { slug, title };
}

/** A copy of a task's sub-tasks, in which a table's names are found, or added. */
export class MetricFinder {
  readonly subtasks: Subtask[];

  constructor(current: readonly Subtask[]) {
    this.subtasks = current.map((subtask) => ({
      ...subtask,
      metrics: subtask.metrics.map((metric) => ({ ...metric })),
    }));
  }

  /** Those that one name could mean: a metric's, a sub-task's with one metric, or both together. */
  matching(name: string): MetricPlace[] {
    const places = this.subtasks.flatMap((subtask) => subtask.metrics.map((metric) => ({ subtask, metric })));
    const plain = plainName(name);
    const called = places.filter(
      ({ subtask, metric }) =>
        isCalled(metric, name) ||
        (subtask.metrics.length === 1 && isCalled(subtask, name)) ||
        namesOf(subtask).some((outer) => namesOf(metric).some((inner) => outer + inner === plain)),
    );
    const spelled = called.filter(
      ({ subtask, metric }) => isSpelled(metric, name) || isSpelled(subtask, name),
    );
    return spelled.length > 0 ? spelled : called;
  }

  /** Either name may be empty, where the other leaves no doubt. */
  place(subtaskName: string, metricName: string, line: number): MetricPlace {
    if (subtaskName === "" || metricName === "") return this.#byOneName(subtaskName, metricName, line);
    const subtask = findCalled(this.subtasks, subtaskName) ?? this.#addSubtask(subtaskName, line);
    return this.#within(subtask, metricName, line);
  }

  #byOneName(subtaskName: string, metricName: string, line: number): MetricPlace {
    const name = subtaskName || metricName;
    if (name === "") throw badLine(TABLE, line, "it names no metric.");
    const [match, ...others] = this.matching(name);
    if (match && others.length === 0) return match;
    if (metricName === "") throw badLine(TABLE, line, `which metric of ${quote(name)} is meant? Name it.`);
    const [only, ...more] = this.subtasks;
    if (only && more.length === 0) return this.#within(only, name, line);
    const choices = quoteAll(this.subtasks.map(({ slug }) => slug));
    throw badLine(TABLE, line, `which sub-task is ${quote(name)} of? Name one of ${choices}, or a new one.`);
  }

  #addSubtask(name: string, line: number): Subtask {
    if (this.subtasks.length >= MAX_SUBTASKS)
      throw badLine(TABLE, line, `a task can have at most ${MAX_SUBTASKS} sub-tasks.`);
    const subtask = { ...named(name, line), primary: false, metrics: [] };
    this.subtasks.push(subtask);
    return subtask;
  }

  #within(subtask: Subtask, name: string, line: number): MetricPlace {
    const found = findCalled(subtask.metrics, name);
    if (found) return { subtask, metric: found };
    if (subtask.metrics.length >= MAX_METRICS)
      throw badLine(TABLE, line, `a sub-task can have at most ${MAX_METRICS} metrics.`);
    const { slug, title } = named(name, line);
    const metric: Metric = {
      ...{ slug, title, key: `${subtask.slug}.${slug}`, direction: "higher" },
      ...{ baseline: null, reference: null, scored: true, cap: null, meanOf: null },
    };
    subtask.metrics.push(metric);
    return { subtask, metric };
  }
}
