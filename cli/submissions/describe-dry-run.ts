import { describeAgent } from "@/lib/client/describe-agent";
import { describeStanding } from "@/lib/client/describe-standing";
import { counted } from "@/lib/contracts/amounts";
import type { SubmissionCheck } from "@/lib/contracts/api/submitting";
import { formatBytes } from "@/lib/formats/wording";
import { table } from "../terminal/table";

export function describeDryRun(check: SubmissionCheck, smoke: boolean): string[] {
  const { manifest, benchmark, track } = check;
  return table([
    ["Agent", manifest.name],
    ...describeAgent(check).flatMap(({ name, lines }) =>
      lines.map((line, index) => [index === 0 ? name : "", line]),
    ),
    ["Content", `${counted(check.fileCount, "file")}, ${formatBytes(check.bytes)}`],
    ["Hash", check.agentHash],
    ["Lab", check.lab.name],
    ["Benchmark", `${benchmark.name}, on the ${track.name} track`],
    ["Runs", `${check.runCount}, of up to ${track.limits.timeSec} s each`],
    ["Visibility", smoke ? "your lab only (a smoke run)" : check.visibility],
    ...(smoke ? [] : describeStanding(check).map(({ name, text }) => [name, text])),
  ]);
}
