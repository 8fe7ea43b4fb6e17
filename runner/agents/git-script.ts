import { AGENT_LIMITS } from "@/lib/contracts/bundle-limits";
import type { GitSource } from "@/lib/contracts/sources";
import { lastLines } from "../sandboxes/program";
import type { JobLimits } from "../sandboxes/sandbox";
import type { ErrandEnd } from "./errand";
import { AgentFault } from "./fault";
import type { Traffic } from "./traffic";

export const FETCHED_ARCHIVE = "agent.tar";

export const FETCH_LIMITS: JobLimits = {
  timeSec: 600,
  cpus: 1,
  memoryMb: 2048,
  diskMb: 1536,
  files: 100_000,
  processes: 64,
};

const [NO_GIT, NO_COMMIT, NO_FOLDER, BAD_TREE] = [90, 91, 92, 93];

/**
 * Nothing is checked out, and no configuration is read, so no hook, filter or credential helper can run. The
 * attributes override the repository's own, which could leave files out of the archive or rewrite them.
 * A server that will not send one commit alone is asked for its branches and tags.
 */
export const FETCH_SCRIPT = `
command -v git >/dev/null || exit ${NO_GIT}
export GIT_CONFIG_NOSYSTEM=1 GIT_ATTR_NOSYSTEM=1 GIT_TERMINAL_PROMPT=0 GIT_NO_REPLACE_OBJECTS=1
export GIT_ALLOC_LIMIT=${AGENT_LIMITS.maxBytes} GIT_DIR="$PWD/repository" LC_ALL=C no_proxy= NO_PROXY=
if [ \${#COMMIT} = 64 ]; then export GIT_DEFAULT_HASH=sha256; fi
git -c init.defaultBranch=main init --quiet --bare --template= && mkdir "$GIT_DIR/info" || exit
echo '* -export-ignore -export-subst -text -ident -filter -working-tree-encoding' >"$GIT_DIR/info/attributes"
fetch() {
  git -c http.proxy="$PROXY" -c http.lowSpeedLimit=1000 -c http.lowSpeedTime=60 \\
    -c fetch.unpackLimit=1 -c pack.threads=1 -c gc.auto=0 -c maintenance.auto=false \\
    fetch --quiet --no-tags --no-recurse-submodules "$@"
}
if ! fetch --depth=1 -- "$ADDRESS" "$COMMIT" 2>complaint; then
  grep -Eq 'unadvertised object|not support shallow' complaint || { cat complaint; exit 1; }
  fetch -- "$ADDRESS" '+refs/heads/*:refs/all/heads/*' '+refs/tags/*:refs/all/tags/*' || exit 1
fi
[ "$(git cat-file -t "$COMMIT" 2>/dev/null)" = commit ] || exit ${NO_COMMIT}
[ "$(git cat-file -t "$COMMIT:$FOLDER" 2>/dev/null)" = tree ] || exit ${NO_FOLDER}
git archive --format=tar "$COMMIT:$FOLDER" >${FETCHED_ARCHIVE} || exit ${BAD_TREE}
`;

const NOT_PUBLIC = /repository '.*' not found|could not read Username|returned error: (401|403|404|410|451)/;
const NOT_GIT = /is this a git repository|unable to update url base from redirection/;

/** The lab's fault only where the host gave a clear answer. Silence, and anything unknown, is ours. */
export function fetchFailure(
  { git, commit, folder }: GitSource,
  { exitCode, breach, said }: ErrandEnd,
  { outage, refusals }: Traffic,
): Error {
  const theirs = (why: string) => new AgentFault(`The agent cannot be fetched from ${git}. ${why}`);
  const ours = (why: string) => new Error(`The agent could not be fetched from ${git}. ${why}`);
  const smaller = "Keep the agent in a smaller repository, or upload its folder.";

  if (exitCode === NO_GIT) return ours("git is not installed on the runner.");
  if (breach?.limit === "time") return ours(`It took more than ${FETCH_LIMITS.timeSec} s.`);
  if (breach) return theirs(`git was stopped because ${breach.why}. ${smaller}`);
  if (/attempting to allocate \d+ over limit/.test(said)) return theirs(`A file is too large. ${smaller}`);
  if (outage !== null) return ours(outage);
  const [refusal] = refusals;
  if (refusal) {
    return theirs(
      `${refusal} Only the address's own host is contacted, and a private one only if a maintainer allows it.`,
    );
  }
  if (exitCode === NO_COMMIT || /not our ref|couldn't find remote ref|mismatched algorithms/.test(said))
    return theirs(`It has no commit ${commit}. Has that been pushed?`);
  if (exitCode === NO_FOLDER) return theirs(`The commit has no folder ${folder}.`);
  if (exitCode === BAD_TREE && /invalid path|path too long/.test(said)) return theirs(lastLines(said));
  if (NOT_PUBLIC.test(said) || NOT_GIT.test(said))
    return theirs("There is no repository there that can be read without signing in.");
  return ours(lastLines(said) || `git exited with code ${exitCode}.`);
}
