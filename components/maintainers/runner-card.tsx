import type { ReactNode } from "react";
import { counted } from "@/lib/contracts/amounts";
import type { RunnerView } from "@/lib/contracts/api/runners";
import { stateOf } from "@/lib/contracts/runner-state";
import { formatMegabytes } from "../board/track-limits";
import { Badge } from "../ui/badge";
import { Fact, Facts } from "../ui/facts";
import { Link } from "../ui/link";
import { Time } from "../ui/time";
import { RunLink } from "./run-link";

export function RunnerCard({ runner, children }: { runner: RunnerView; children: ReactNode }) {
  const { name, online, drained, sandbox, advice } = runner;
  return (
    <article aria-label={name} className="card space-y-3 p-4 wrap-anywhere">
      <div className="flex flex-wrap items-center gap-2">
        <h3 className="min-w-0 font-semibold">{name}</h3>
        <Badge alarm={!online}>{stateOf(runner)}</Badge>
        {!online && drained && <Badge>drained</Badge>}
        {sandbox && <Badge alarm={sandbox === "none"}>{sandbox === "none" ? "no sandbox" : sandbox}</Badge>}
        {runner.scheduler && <Badge>{runner.scheduler.name}</Badge>}
      </div>
      {advice && <p className="text-sm">{advice}</p>}
      {sandbox ? <Health runner={runner} /> : <p className="text-sm text-muted">It has not called yet.</p>}
      {children}
    </article>
  );
}

function Health({ runner }: { runner: RunnerView }) {
  const { id, local, url, lastSeenAt, version, protocol, slots, freeDiskMb, gpus, providers, holds } = runner;
  const kinds = runner.scheduler?.gpus ?? [];
  const busy = new Set(holds.flatMap((held) => held.gpus));
  return (
    <Facts>
      <Fact name="Last heard">{lastSeenAt ? <Time at={lastSeenAt} seconds /> : "Not since it started"}</Fact>
      <Fact name="Messages">
        {local ? "Started by the portal" : (url ?? "By long polling")} ·{" "}
        <Link href={`/maintainers/deliveries?runner=${id}`} className="link">
          deliveries
        </Link>
      </Fact>
      <Fact name="Version">
        {version ?? "Not stated"}, protocol {protocol}
      </Fact>
      <Fact name="Providers">{providers.join(", ") || "None, so it takes no agent that calls a model"}</Fact>
      <Fact name="GPUs">
        {gpus.length + kinds.length === 0 && "None"}
        {kinds.map(({ model, memoryMb, perNode }, index) => (
          <p key={index}>
            {model}, {memoryMb ? formatMegabytes(memoryMb) : "memory not stated"}{" "}
            <span className="text-muted">· up to {perNode} a node</span>
          </p>
        ))}
        {gpus.map(({ uuid, model, memoryMb, driver }) => (
          <p key={uuid}>
            {model}, {formatMegabytes(memoryMb)}{" "}
            <span className="text-muted">
              · driver {driver} · {busy.has(uuid) ? "in use" : "free"}
            </span>
          </p>
        ))}
      </Fact>
      {freeDiskMb !== null && <Fact name="Free disk">{formatMegabytes(freeDiskMb)}</Fact>}
      <Fact name="Holds">
        <p>
          {counted(holds.length, "run")} in {counted(slots, "slot")}
        </p>
        {holds.map(({ run, since }) => (
          <p key={run.id}>
            <RunLink run={run} />{" "}
            <span className="text-muted">
              · {run.lab.name} · {run.status} · since <Time at={since} />
            </span>
          </p>
        ))}
      </Fact>
      <Fact name="Faults">
        <Faults runner={runner} />
      </Fact>
    </Facts>
  );
}

function Faults({ runner: { faults, faultCount } }: { runner: RunnerView }) {
  return (
    <>
      <p>{faultCount || "None"} in the last 7 days</p>
      {faults.map(({ run, at, detail }) => (
        <p key={run + at} className="line-clamp-2 text-muted">
          <Link href={`/runs/${run}`} className="link">
            <Time at={at} />
          </Link>{" "}
          {detail}
        </p>
      ))}
    </>
  );
}
