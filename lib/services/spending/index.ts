export { recordCalls } from "./record-calls";
export { spendingOf } from "./totals";
