import { expect, test } from "vitest";
import { refusalFrom } from "@/lib/formats/testing/refusal";
import { referenceOf } from "./reference";

const commit = "a".repeat(40);
const git = "https://git.example/agent";

test("each kind of agent is told by its arguments", () => {
  expect(referenceOf("./agent", {})).toBeNull();
  expect(referenceOf(undefined, { ready: "codex", model: "local/m", key: false })).toEqual({
    ready: "codex",
    model: "local/m",
    key: null,
  });
  expect(referenceOf(git, { commit, alsoModel: ["a/b"], secret: ["S"] })).toEqual({
    git,
    commit,
    models: ["a/b"],
    secrets: ["S"],
  });
});

test.each([
  [undefined, {}, "Name the agent: a folder, an archive, a git address, --ready or --image."],
  [git, {}, "--commit is required with a git address."],
  [git, { commit, command: "true" }, "--command does not go with a git address."],
  [".", { alsoModel: ["a/b"] }, "--also-model does not go with a folder or an archive"],
  [undefined, { ready: "codex", model: "a/b", key: "sk-hunter2" }, "--key: must be a variable name"],
  ["https://me:hunter2@git.example/agent", { commit }, "The address: must not hold a user name"],
])("%s with %j is refused, and no password is repeated", (place, flags, message) => {
  const refusal = refusalFrom(() => referenceOf(place, flags));
  expect(refusal).toContain(message);
  expect(refusal).not.toContain("hunter2");
});
