/** A graded run with a bare score, or a failed one for null. An object gives "subtask/metric" values. */
export function run(task, name, score, more = {}) {
  const named = Object.entries(typeof score === "object" && score !== null ? score : { "/": score });
  const values = named.map(([place, value]) => {
    const [subtask, metric] = place.split("/");
    return { subtask: subtask || null, metric: metric || null, value };
  });
  const status = score === null ? "failed" : "graded";
  return { task, run: String(name), status, values, costUsd: null, hours: null, ...more };
}

/** `runs` is a list of runs, or each task's scores. */
export function entry(name, runs, more = {}) {
  const listed = Array.isArray(runs)
    ? runs
    : Object.entries(runs).flatMap(([task, scores]) => scores.map((score, i) => run(task, i + 1, score)));
  return { name, model: null, people: null, budget: null, date: null, claims: [], runs: listed, ...more };
}

export const table = (...entries) => ({ format: "table", entries });

export function reference(task, value, more = {}) {
  const unset = { subtask: null, metric: null, baseline: null, cap: null };
  return { task, reference: value, direction: "higher", primary: false, ...unset, ...more };
}
