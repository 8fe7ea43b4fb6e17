export { scrubFolder } from "./folder";
export { Scrubber } from "./scrubber";
export type { ScrubStream } from "./stream";
export { scrubJson } from "./json";
