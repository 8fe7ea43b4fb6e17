export { withDesk } from "./attempt";
export { readJson } from "./json";
export { withOwnDesk } from "./own";
export { fence, FENCE_RULE, promptDigest } from "./text";
export { countTokens, fitTokens } from "./tokens";
export type { Desk, Failure, Turn } from "./types";
