// npm runs this before it packs or links the package, and in its own clone of a git address.
import { buildCommand, buildPages, buildTypes, install } from "./set-up.mjs";
import { fail, root } from "./steps.mjs";

const { npm_command, npm_config_global, npm_config_local_prefix, _PACOTE_NO_PREPARE_ } = process.env;
const isGlobal = npm_config_global === "true";

// npm passes --global on to the install in its clone, reports success, and leaves a link to a deleted folder.
if (isGlobal && _PACOTE_NO_PREPARE_)
  fail(
    "npm cannot install a git address with --global. Run `npm pack ADDRESS`, then `npm install --global` on the file that it writes.",
  );

// It also runs after `npm ci` or `npm install` in this folder, which may have left out the tools that build.
const isOwnInstall = ["ci", "install"].includes(npm_command) && npm_config_local_prefix === root && !isGlobal;
if (!isOwnInstall) {
  install();
  await buildCommand();
  await buildPages();
  await buildTypes();
}
