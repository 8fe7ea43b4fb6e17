export { advanceChecks } from "./advance";
export { cancelCheck } from "./cancel";
export { checkOf, checkSummariesOf, getCheck } from "./get";
export { startCheck, startStoredCheck } from "./start";
