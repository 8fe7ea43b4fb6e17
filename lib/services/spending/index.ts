export { JUDGE_BOOKS } from "./books";
export { recordCalls } from "./record-calls";
export { spendingOf } from "./totals";
