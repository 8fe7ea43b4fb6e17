import { expect, test } from "vitest";
import { portalSettings } from "./portal";

const KEYS = { ASSAY_S3_ACCESS_KEY_ID: "id", ASSAY_S3_SECRET_ACCESS_KEY: "secret" };
const s3 = (more) => portalSettings({ ASSAY_S3_BUCKET: "files", ...KEYS, ...more }).s3;

test("a bucket's settings read as people write them", () => {
  expect(portalSettings({}).s3).toBeNull();
  expect(s3()).toMatchObject({ prefix: "", endpoint: null, pathStyle: false });
  for (const ASSAY_S3_PREFIX of ["a/b", "/a/b", "a/b/"]) expect(s3({ ASSAY_S3_PREFIX }).prefix).toBe("a/b/");
  expect(s3({ ASSAY_S3_ENDPOINT: "http://127.0.0.1:9/" })).toMatchObject({
    endpoint: "http://127.0.0.1:9",
    pathStyle: true,
  });
});

test.each([
  [{ ASSAY_S3_BUCKET: "s3://files/here" }, /ASSAY_S3_BUCKET.*name alone/],
  [{ ASSAY_S3_BUCKET: "" }, /is set, but ASSAY_S3_BUCKET is not/],
  [{ ASSAY_S3_PREFIX: "a/../b" }, /ASSAY_S3_PREFIX/],
  [{ ASSAY_S3_ENDPOINT: "http://me:secret@127.0.0.1" }, /ASSAY_S3_ENDPOINT/],
  [{ ASSAY_S3_SECRET_ACCESS_KEY: "" }, /go together/],
  [{ ASSAY_S3_SECRET_ACCESS_KEY: "", ASSAY_S3_ACCESS_KEY_ID: "" }, /needs either/],
  [{ ASSAY_S3_MACHINE_CREDENTIALS: "true" }, /not both/],
])("%j is refused", (variables, cause) => expect(() => s3(variables)).toThrow(cause));
