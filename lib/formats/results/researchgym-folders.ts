export const METADATA = "metadata.json";
export const STATUS = "status.json";
export const USAGE = "usage_summary.json";
/** It can hold API keys. */
export const PLAN = "plan.json";
/** Where whoever imports a run has its grader write. */
export const OWN_REPORT = "grading_summary.json";

/** Where the graders write when no place is given, as when the agent runs them. */
const LEFT_REPORT =
  /^workspace\/input\/(logs\/grad(e|ing)_summary|grading\/runs\/[^/]+\/(grading_)?summary)\.json$/;
const LEADS_TO_REPORT = /^workspace(\/input(\/(logs|grading(\/runs(\/[^/]+)?)?))?)?$/;

export const isRunFolder = (names: readonly string[]) =>
  [METADATA, STATUS, "workspace"].every((name) => names.includes(name));

export const isLeftReport = (inner: string) => LEFT_REPORT.test(inner);

/** Whether a path inside a run's folder is worth listing. The rest has the task's data sets and environments. */
export const mattersInRunFolder = (inner: string) =>
  [METADATA, STATUS, USAGE, PLAN, OWN_REPORT].includes(inner) ||
  LEADS_TO_REPORT.test(inner) ||
  isLeftReport(inner);
