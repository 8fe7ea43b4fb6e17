import type { SeenJob } from "../scheduler";

/** Plain fields, as the shape of `squeue --json` changes with each release. */
export const QUEUE_FORMAT = "%i|%j|%T|%P|%N|%r";

/** No other job's end would let these start. */
const NEVER =
  /^(PartitionTimeLimit|PartitionConfig|BadConstraints|DependencyNeverSatisfied|MaxMemPerLimit|Invalid(Account|QOS)|(Account|QOS)NotAllowed|QOSMin\w+|(QOS|Assoc)Max\w+Per(Job|Node)\w*)$/;

const MEANINGS: [RegExp, string][] = [
  [/^Resources$/, "it is next, and waits for a node with room"],
  [/^Priority$/, "other jobs are ahead of it"],
  [
    /^(ReqNodeNotAvail|Nodes|NodeDown|PartitionNodeLimit)$/,
    "the nodes that it needs are down, drained or reserved",
  ],
  [/^Partition(Down|Inactive)$/, "its partition is closed"],
  [/^JobHeld/, "it has been put on hold"],
  [/^PartitionTimeLimit$/, "it needs more time than its partition allows"],
  [/^PartitionConfig$/, "its partition has no node that could hold it"],
  [/^(QOS|Assoc)(Grp|Max)|PerAccount$/, "it would pass a limit of the account"],
];

const ENDINGS: Record<string, [SeenJob["state"], string]> = {
  SUSPENDED: ["suspended", "was suspended"],
  STOPPED: ["suspended", "was suspended"],
  PREEMPTED: ["evicted", "was pre-empted"],
  CANCELLED: ["evicted", "was cancelled on the cluster"],
  NODE_FAIL: ["ended", "was lost with its node"],
  BOOT_FAIL: ["ended", "got a node that would not boot"],
  TIMEOUT: ["ended", "reached its time limit"],
  DEADLINE: ["ended", "reached its deadline"],
  OUT_OF_MEMORY: ["ended", "ran out of memory, which ASSAY_JOB_EXTRA_MB adds to"],
  FAILED: ["ended", "failed"],
  COMPLETED: ["ended", "ended with no result"],
};

/** The jobs whose names are `prefix` and an attempt's id. `isSettled` says that Slurm has had time to consider one. */
export function readQueue(text: string, prefix: string, isSettled: (id: string) => boolean): SeenJob[] {
  return text.split("\n").flatMap((line): SeenJob | [] => {
    const [id = "", name = "", state = "", partitions = "", node = "", reason = ""] = line.trim().split("|");
    if (!/^\d+$/.test(id) || !name.startsWith(prefix)) return [];
    // What a refused submission leaves behind.
    if (state === "FAILED" && !node) return [];
    const job = { id, attempt: name.slice(prefix.length) };
    const ending = ENDINGS[state];
    if (ending)
      return { ...job, state: ending[0], why: `Slurm job ${id}${node && ` on ${node}`} ${ending[1]}.` };
    // A state of a later release is taken to be a live one: the lease is what ends an attempt that is not.
    if (!/^(PENDING|RE\w+|SPECIAL_EXIT)$/.test(state))
      return { ...job, state: "running", why: "Its Slurm job is starting." };

    // The rest may name nodes, which are not for everyone who sees the run.
    const given = /^\w{0,80}/.exec(reason)![0];
    // Until Slurm first considers a new job, this stands in for its real reason, such as the partition's time limit.
    const code = given === "PartitionConfig" && !isSettled(id) ? "" : given;
    const meaning = MEANINGS.find(([pattern]) => pattern.test(code))?.[1];
    const because = meaning ? `: ${meaning}` : code && code !== "None" ? ` (${code})` : "";
    // With several partitions, the reason is that of only one.
    if (NEVER.test(code) && !partitions.includes(","))
      return { ...job, state: "unfit", why: `Slurm job ${id} can never start in ${partitions}${because}.` };
    return { ...job, state: "waiting", why: `Its job waits in Slurm's queue${because}.` };
  });
}
