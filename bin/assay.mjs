#!/usr/bin/env node
import { existsSync } from "node:fs";

const bundle = new URL("../dist/assay.mjs", import.meta.url);
if (!existsSync(bundle)) {
  console.error(
    "assay: this copy has not been built. In a checkout, run `npm run build`. From a git address, install it again with its scripts allowed.",
  );
  process.exit(1);
}
await import(bundle.href);
