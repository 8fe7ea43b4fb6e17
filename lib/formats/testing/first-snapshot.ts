import { readFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";

/**
 * A snapshot of made-up results, as format 1 first wrote it. It stands for every snapshot that has been cited,
 * so never make it again: a test that fails on it means that those would fail too.
 */
export const FIRST_SNAPSHOT = {
  id: "2a8fbd1ff4c45e84efd13fdcefcd90aa",
  file: path.join(import.meta.dirname, "snapshot-1.json.gz"),
};

export const firstSnapshot = () => JSON.parse(String(gunzipSync(readFileSync(FIRST_SNAPSHOT.file))));
