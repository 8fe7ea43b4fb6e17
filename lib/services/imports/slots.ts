import { Refusal } from "@/lib/contracts/errors";
import type { Metric, Subtask, TaskSpec } from "@/lib/contracts/task";
import { quote, quoteAll } from "@/lib/formats/wording";
import { NameIndex, type Titled } from "./names";

/** Where a value goes. */
export interface Slot {
  subtask: Subtask;
  metric: Metric;
}

const slugs = (items: readonly Titled[]) => quoteAll(items.map(({ slug }) => slug));
const measured = ({ metrics }: Subtask) => metrics.filter(({ meanOf }) => meanOf === null);

/** One task's sub-tasks and metrics, by what a file calls them. */
export class TaskSlots {
  readonly #subtasks: NameIndex<Subtask>;
  readonly #metrics: Map<Subtask, NameIndex<Metric>>;
  readonly #found = new Map<string, Slot>();

  constructor(
    readonly slug: string,
    readonly spec: TaskSpec,
  ) {
    this.#subtasks = new NameIndex(spec.subtasks);
    this.#metrics = new Map(spec.subtasks.map((subtask) => [subtask, new NameIndex(subtask.metrics)]));
  }

  get title(): string {
    return this.spec.title;
  }

  find(subtask: string | null, metric: string | null): Slot {
    const key = `${subtask ?? ""}\n${metric ?? ""}`;
    const slot = this.#found.get(key) ?? this.#search(subtask, metric);
    this.#found.set(key, slot);
    return slot;
  }

  #search(subtaskName: string | null, metricName: string | null): Slot {
    const named = subtaskName === null ? null : this.#subtasks.find(subtaskName);
    if (named === undefined) throw this.#unknown("sub-task", subtaskName!, this.#subtasks);
    if (metricName === null) return this.#onlyScored(named);

    const within = named ? [named] : this.spec.subtasks;
    const [slot, ...others] = within.flatMap((subtask) => {
      const metric = this.#metrics.get(subtask)!.find(metricName);
      return metric ? [{ subtask, metric }] : [];
    });
    if (!slot) {
      const known = new Map(within.flatMap(({ metrics }) => metrics).map((metric) => [metric.slug, metric]));
      throw this.#unknown("metric", metricName, new NameIndex([...known.values()]), named);
    }
    if (others.length === 0) return slot;
    const holders = slugs([slot, ...others].map(({ subtask }) => subtask));
    throw this.#refusal(
      `has the metric ${quote(metricName)} in the sub-tasks ${holders}. Add a "subtask" column that says which`,
    );
  }

  /** A score with no metric's name must be all that its task, or its sub-task, is scored on. */
  #onlyScored(named: Subtask | null): Slot {
    const marked = this.spec.subtasks.filter(({ primary }) => primary);
    const within = named ? [named] : marked.length > 0 ? marked : this.spec.subtasks;
    const all = within.flatMap((subtask) => subtask.metrics.map((metric) => ({ subtask, metric })));
    const [slot, ...others] = all.length === 1 ? all : all.filter(({ metric }) => metric.scored);
    if (slot && others.length === 0 && slot.metric.meanOf === null) return slot;

    const bySubtask = !named && this.spec.subtasks.length > 1;
    const byMetric = within.some(({ metrics }) => metrics.length > 1);
    const metrics = new Set(within.flatMap(measured).map(({ slug }) => slug));
    const columns = [
      bySubtask && `a "subtask" column (${slugs(within)})`,
      byMetric && `a "metric" column (${quoteAll([...metrics])})`,
    ];
    throw this.#refusal(
      `is scored on several values${named ? ` in ${quote(named.slug)}` : ""}, so a bare score does not fit it. Give each raw value a row, with ${columns.filter(Boolean).join(" and ")}`,
    );
  }

  #unknown(kind: string, name: string, known: NameIndex<Titled>, within: Subtask | null = null): Refusal {
    const nearest = known.nearest(name);
    const place = within ? ` in ${quote(within.slug)}` : "";
    const advice = nearest ? `The nearest is ${quote(nearest)}` : `It has ${slugs(known.items)}`;
    return this.#refusal(`has no ${kind} ${quote(name)}${place}. ${advice}`);
  }

  #refusal(problem: string): Refusal {
    return new Refusal("invalid", `The task ${quote(this.slug)} ${problem}.`);
  }
}
