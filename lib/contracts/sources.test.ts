import { expect, test } from "vitest";
import { fullImageName, gitSourceSchema, imageSchema, isPrivateGitAddress, isPrivateImage } from "./sources";

const SOURCE = { git: "https://git.example/lab/agent", commit: "a".repeat(40) };
const DIGEST = `@sha256:${"b".repeat(64)}`;
const complaint = (schema, value) => schema.safeParse(value).error?.issues[0].message;

test.each([
  ["git", "git@git.example:lab/agent.git", /https:\/\/ address, as runners hold no SSH keys/],
  ["git", "file:///srv/agent", /must be an https/],
  ["git", "--upload-pack=true", /must be an https/],
  ["git", "ext::true", /must be an https/],
  ["git", "https://git.example/a b", /must be an https/],
  ["git", "https://token@git.example/agent", /user name, password or token/],
  ["git", "https://git.example/agent?token=1", /must not have a \?/],
  ["git", "https://-o.example/agent", /must name its host/],
  ["git", "https://git.example/$(true)", /only letters, digits/],
  ["git", "https://github.com/lab/agent/tree/main", /not a page of the repository/],
  ["commit", "main", /full hash/],
  ["commit", "a".repeat(7), /full hash/],
  ["folder", "a/../../b", /inside the repository/],
  ["folder", "/etc", /inside the repository/],
])("the %s %s is refused", (field, value, message) => {
  expect(complaint(gitSourceSchema, { ...SOURCE, [field]: value })).toMatch(message);
});

test.each([
  ["https://git.example/agent", false],
  ["https://git.example:8443/agent", false],
  ["http://git.example/agent", true],
  ["https://localhost/agent", true],
  ["https://git.corp.internal/agent", true],
  ["https://0x7f.1/agent", true],
])("whether %s needs a maintainer: %s", (git, expected) => {
  expect(isPrivateGitAddress(gitSourceSchema.parse({ ...SOURCE, git }).git)).toBe(expected);
});

test.each([
  ["python:3.12", /must end in its digest/],
  [`--privileged${DIGEST}`, /must be an image's name/],
  [`docker-archive:/tmp/image${DIGEST}`, /must be an image's name/],
  [`https://ghcr.io/lab/agent${DIGEST}`, /must be an image's name/],
  [`${"a".repeat(399)}!`, /must be an image's name/],
])("the image %s is refused", (image, message) => {
  expect(complaint(imageSchema, image)).toMatch(message);
});

test.each([
  [`python:3.12${DIGEST}`, "docker.io/library/", false],
  [`dir:images${DIGEST}`, "docker.io/library/", false],
  [`lab/agent${DIGEST}`, "docker.io/", false],
  [`ghcr.io/lab/agent${DIGEST}`, "", false],
  [`ghcr.io.example/lab/agent${DIGEST}`, "", true],
  [`localhost:5000/agent${DIGEST}`, "", true],
  ["localhost/agent:1", "", true],
])("%s is pulled with the prefix %j, and needs a maintainer: %s", (image, prefix, isPrivate) => {
  expect(fullImageName(imageSchema.parse(image))).toBe(prefix + image);
  expect(isPrivateImage(image)).toBe(isPrivate);
});
