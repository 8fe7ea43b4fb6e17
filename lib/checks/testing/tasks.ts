import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";

/** A real repository. `git` gives what it prints, and `files` all that is in the folder, under a prefix. */
export function repository(...options) {
  const dir = tempDir();
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const own = ["-c", "user.name=Test", "-c", "user.email=test@example.org"];
  const git = (...args) => execFileSync("git", [...own, ...args], { cwd: dir, env, stdio: "pipe" });
  git("init", "--template=", "--initial-branch=main", ...options);
  return {
    git,
    write(files) {
      for (const [name, content] of Object.entries(files)) {
        mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
        writeFileSync(path.join(dir, name), content);
      }
    },
    commit(files, message = "Change") {
      this.write(files);
      git("add", "--all");
      git("commit", "--allow-empty", "--message", message);
    },
    files: (prefix = "environment") =>
      Object.fromEntries(
        readdirSync(dir, { recursive: true })
          .filter((name) => statSync(path.join(dir, name)).isFile())
          .map((name) => [`${prefix}/${name}`, readFileSync(path.join(dir, name))]),
      ),
  };
}

export const outcomesOf = ({ items }) =>
  Object.fromEntries(items.map(({ name, outcome }) => [name, outcome]));
export const detailOf = ({ items }, wanted) => items.find(({ name }) => name === wanted).detail;

export const ALL_PASSED = Object.fromEntries(
  ["empty", "baseline", "reference", "repeat", "forgery", "leak"].map((name) => [name, "passed"]),
);
