export { withDesk } from "./attempt";
export { readJson } from "./json";
export { ownAllowance, ownJudges, ownPrice, withOwnDesk } from "./own";
export { fence, FENCE_RULE, promptDigest } from "./text";
export { countTokens, fitTokens } from "./tokens";
export type { Answer, Desk, Failure, Question, Turn } from "./types";
