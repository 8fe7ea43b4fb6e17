export { recordCalls } from "./record-calls";
export { hasSpent, spendingOf } from "./totals";
