import { benchmarkManifestSchema } from "@/lib/contracts/benchmark";
import { ownPath } from "@/lib/server/root";
import { readCheckout } from "..";
import { tempDir } from "../../bundle/testing/scratch";
import { readToml } from "../../toml";

/** What a clone holds in place of a file that Git LFS has not fetched. */
export const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 12345\n`;

export const checkoutAt = (dir, options = {}) =>
  readCheckout({ dir, scratch: tempDir(), catalog: ownPath("catalog") }, options);

export const tracksOf = (manifest) =>
  benchmarkManifestSchema.parse(readToml(Buffer.from(manifest), "benchmark.toml")).tracks;
