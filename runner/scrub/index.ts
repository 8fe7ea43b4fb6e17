export { scrubFolder } from "./folder";
export { Scrubber } from "./scrubber";
export { scrubJson } from "./json";
