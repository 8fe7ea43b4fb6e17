import { expect, test } from "vitest";
import { NEW_KEY, NO_KEY, referenceInForm, settle } from "./draft";

const provider = (slug) => ({ slug, keyName: `${slug}_KEY`, models: [{ slug: `${slug}/m`, name: "m" }] });
const choices = {
  providers: [provider("a"), provider("b")],
  ready: [
    { slug: "any", exampleModel: "a/m", excludedProviders: [] },
    { slug: "picky", exampleModel: "b/m", excludedProviders: ["a"] },
  ],
};
const lab = { secrets: ["a_KEY", "OTHER"] };

test("a ready agent starts with its example model, and the lab's usual key for it", () => {
  expect(referenceInForm(settle({ kind: "ready" }, choices, lab))).toEqual({
    ready: "any",
    model: "a/m",
    key: "a_KEY",
  });
});

test("a key chosen for one provider does not follow the agent to another", () => {
  const settled = settle({ kind: "ready", ready: "picky", model: "a/m", key: "OTHER" }, choices, lab);
  expect(settled).toMatchObject({ model: "b/m", key: NEW_KEY });
  expect(referenceInForm(settled)).toBeNull();
});

test("another lab's secrets are dropped from a draft", () => {
  const draft = {
    kind: "git",
    git: "g",
    commit: "c",
    model: "b/m",
    key: NO_KEY,
    secrets: ["OTHER", "THEIRS"],
  };
  expect(referenceInForm(settle(draft, choices, lab))).toMatchObject({ key: null, secrets: ["OTHER"] });
});
