export { withDesk } from "./attempt";
export { readLastObject } from "./json";
export { withOwnDesk } from "./own";
export { fence, FENCE_RULE, promptDigest } from "./text";
export { countTokens, fitTokens } from "./tokens";
export type { Desk, Unanswered, Turn } from "./types";
