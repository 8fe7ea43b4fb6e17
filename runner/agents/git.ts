import { once } from "node:events";
import { constants, createReadStream } from "node:fs";
import { mkdir, open } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import path from "node:path";
import { AGENT_MANIFEST } from "@/lib/contracts/agent";
import { AGENT_LIMITS } from "@/lib/contracts/bundle-limits";
import { isRefusal } from "@/lib/contracts/errors";
import { type GitSource, isPrivateGitAddress } from "@/lib/contracts/sources";
import { type AgentReading, readAgent } from "@/lib/formats/agent-manifest";
import { freezeUpload, type FrozenBundle, unpackBundle } from "@/lib/formats/bundle";
import { handOver } from "../files/owner";
import { removeTree } from "../files/remove";
import { openProxy } from "../network/proxy";
import { hostAndPort, destinationOf } from "../network/rules";
import type { Door } from "../sandboxes/sandbox";
import { Unsandboxed } from "../sandboxes/unsandboxed";
import { runErrand } from "./errand";
import { AgentFault } from "./fault";
import { FETCHED_ARCHIVE, FETCH_LIMITS, FETCH_SCRIPT, fetchFailure } from "./git-script";
import type { Preparation } from "./preparation";
import { Traffic } from "./traffic";

const FOLDER = "/source";

/** Unpacks a commit's files into `destination`, under the rules for an upload. */
export async function fetchCommit(
  preparation: Preparation,
  source: GitSource,
  destination: string,
): Promise<AgentReading> {
  if (isPrivateGitAddress(source.git) && !preparation.request.privateSource) {
    throw new AgentFault(`Only a maintainer can allow the private or unencrypted address ${source.git}.`);
  }
  const dir = path.join(preparation.scratch, "source");
  await mkdir(dir, { recursive: true });
  try {
    preparation.logs.note(`Fetching commit ${source.commit} from ${source.git}.`);
    await download(preparation, source, dir);
    return await unpack(preparation, path.join(dir, FETCHED_ARCHIVE), destination).catch((cause: unknown) => {
      if (!isRefusal(cause)) throw cause;
      const hint = /sub-folder|more than one/.test(cause.message)
        ? " To use one folder of a repository, name it when you submit."
        : "";
      throw new AgentFault(`The commit cannot be used as an agent. ${cause.message}${hint}`, { cause });
    });
  } finally {
    await removeTree(dir);
  }
}

async function download(preparation: Preparation, source: GitSource, dir: string): Promise<void> {
  const { request, logs, scratch } = preparation;
  const host = hostAndPort(destinationOf(new URL(source.git)));
  const traffic = new Traffic();
  const proxy = openProxy({
    policy: { network: "allow-list", allow: [host] },
    // The operator's private hosts and mirrors are for runs, and are no source of agents.
    settings: { privateHosts: request.privateSource ? [host] : [], mirrors: { npm: null, pip: null } },
    note: (line) => logs.note(line, "network"),
    onOutcome: traffic.record,
  });
  // An image need not have git. Bubblewrap shows the host's, so there it is confined too.
  const confined = preparation.sandbox.name === "bubblewrap";
  const sandbox = confined ? preparation.sandbox : new Unsandboxed();
  const listener = confined ? null : await listenFor(proxy.door);
  try {
    await handOver(dir, sandbox.owner);
    const end = await runErrand(preparation, sandbox, {
      command: FETCH_SCRIPT,
      cwd: FOLDER,
      mounts: [{ source: dir, target: FOLDER, writable: true }],
      variables: {
        ADDRESS: source.git,
        COMMIT: source.commit,
        FOLDER: source.folder ?? "",
        PROXY: `http://127.0.0.1:${listener?.port ?? proxy.door.port}`,
        GIT_ALLOW_PROTOCOL: source.git.startsWith("https:") ? "https" : "http:https",
      },
      pathVariables: {},
      doors: confined ? [proxy.door] : [],
      limits: FETCH_LIMITS,
      image: null,
      scratch: path.join(scratch, "fetch-job"),
    });
    if (end.breach || end.exitCode !== 0) throw fetchFailure(source, end, traffic);
  } finally {
    listener?.close();
    proxy.close();
  }
}

async function listenFor(door: Door) {
  const server = createServer({ allowHalfOpen: true }, (socket) => door.accept(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { port: (server.address() as AddressInfo).port, close: () => void server.close() };
}

async function unpack({ scratch, signal }: Preparation, archive: string, destination: string) {
  // git has read a stranger's data, so what it left is not trusted to be a plain file.
  const file = await open(archive, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  const bundle = await freezeUpload(file.createReadStream({ signal }), {
    scratchDir: scratch,
    // This archive is not compressed, so only the limits on its contents apply.
    limits: { ...AGENT_LIMITS, maxUploadBytes: Infinity },
    manifest: AGENT_MANIFEST,
  }).finally(() => file.close());
  try {
    const { manifest, notices } = await readAgent(bundle);
    const expected = { kind: "agent", hash: bundle.hash, limits: AGENT_LIMITS } as const;
    await unpackBundle(createReadStream(bundle.archivePath, { signal }), destination, expected);
    return { manifest, notices: [...(await whatIsLeftOut(bundle)), ...notices] };
  } finally {
    await bundle.dispose();
  }
}

async function whatIsLeftOut(bundle: FrozenBundle): Promise<string[]> {
  const attributes = await bundle.readFile(".gitattributes", 1024 * 1024).catch(() => null);
  return [
    // Git keeps no empty folder but a submodule's.
    ...(bundle.notices.length > 0 ? [`Submodules are not fetched. ${bundle.notices.join(" ")}`] : []),
    ...(attributes && Buffer.from(attributes).includes("filter=lfs")
      ? ["Git LFS files are not fetched: the agent has only their pointers."]
      : []),
  ];
}
