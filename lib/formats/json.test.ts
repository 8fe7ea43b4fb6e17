import { expect, test } from "vitest";
import { parseJson } from "./json";
import { refusalFrom } from "./testing/refusal";

test.each([
  ["entry,task,run,score\n", "is not JSON. Check that it is the right file"],
  [' {"sub_tasks": [', "is cut short or damaged"],
  ["\n", "is empty"],
])("%j %s", (text, reason) => {
  expect(refusalFrom(() => parseJson(text, "tree.json"))).toContain(`tree.json ${reason}`);
});
