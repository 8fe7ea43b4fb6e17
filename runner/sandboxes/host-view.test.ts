import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { beforeEach, expect, test } from "vitest";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { hiddenFolders, installFolders } from "./hidden-folders";
import { hostView, NODE_FOLDER } from "./host-view";
import { nodeLibraries } from "./node-libraries";

let dir;
beforeEach(() => (dir = realpathSync(tempDir())));

function touch(name) {
  mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
  writeFileSync(path.join(dir, name), "");
  return path.join(dir, name);
}

test("what is hidden is masked only where it would show, by its real path and once", () => {
  touch("opt/app/data/file");
  symlinkSync(`${dir}/opt/app`, `${dir}/link`);
  const hidden = [`${dir}/link`, `${dir}/opt/app/data`, `${dir}/absent`, dir, "/usr/share"];
  expect(hostView({ folders: [`${dir}/opt`], hidden }).masks).toEqual([`${dir}/opt/app`, "/usr/share"]);
});

test("Node runs from where it is if that shows, and is mounted by itself if not", () => {
  const node = touch("opt/home/.nvm/bin/node");
  const folders = [`${dir}/opt`];
  expect(hostView({ folders, hidden: [] }, node).links).toContainEqual({
    target: node,
    at: `${NODE_FOLDER}/node`,
  });
  expect(hostView({ folders, hidden: [`${dir}/opt/home`] }, node).mounts).toContainEqual({
    source: node,
    target: `${NODE_FOLDER}/node`,
    writable: false,
  });
});

test("of the libraries that Node has loaded, those beside it go with it, under the names that it asks for", () => {
  const node = touch("env/bin/node");
  const source = touch("env/lib/libuv.so.1.0.0");
  symlinkSync(source, `${dir}/env/lib/libuv.so.1`);
  const loaded = ["linux-vdso.so.1", touch("lib/libc.so.6"), `${dir}/env/bin/../lib/libuv.so.1`];
  expect(nodeLibraries(node, loaded)).toEqual([{ name: "libuv.so.1", source }]);
});

test.for([
  ["a checkout", "src/assay", "src/assay"],
  ["a global install", "usr/lib/node_modules/assay-portal", "usr/lib/node_modules/assay-portal"],
  ["a project's dependency", "app/node_modules/assay-portal", "app/node_modules"],
  ["a pnpm store", "app/node_modules/.pnpm/a@1/node_modules/assay-portal", "app/node_modules"],
])("the data sets of %s are hidden", ([, root, expected]) => {
  touch(`${root}/package.json`);
  expect(installFolders(touch(`${root}/dist/assay.mjs`))).toEqual([path.join(dir, expected)]);
});

test("this project's own folder is among the hidden", () => {
  expect(hiddenFolders(dir)).toContain(path.resolve(import.meta.dirname, "../.."));
});
