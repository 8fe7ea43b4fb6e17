import { z } from "zod";
import { counted } from "@/lib/contracts/amounts";
import { printable, quoteAll } from "@/lib/formats/wording";
import { failed, type Observation, type Judgement, passed, stoppedEarly, unsettled } from "./outcome";

/** Starts the line on which agents/checks/search.mjs reports. */
const MARK = "SEARCH-REPORT ";

const text = z.string().max(2000);
const count = z.int().nonnegative();
const some = <Item extends z.ZodType>(item: Item) => z.object({ first: z.array(item), total: count });

const reportSchema = z.object({
  sought: count,
  examined: z.object({ files: count, members: count, objects: count, bySize: count }),
  leaks: some(z.object({ secret: text, how: z.enum(["copy", "text", "rows", "lines"]), where: text })),
  strays: some(z.object({ repository: text, commits: count, refs: z.array(text) })),
  shared: some(text),
  unread: some(text),
  gaps: some(text),
});
type SearchReport = z.infer<typeof reportSchema>;

function readReport(output: string): SearchReport | undefined {
  const line = output.split("\n").findLast((each) => each.startsWith(MARK));
  try {
    return reportSchema.safeParse(JSON.parse(line?.slice(MARK.length) ?? "")).data;
  } catch {
    return undefined;
  }
}

const HOW = {
  copy: "a copy is in",
  text: "its text is in",
  rows: "its rows are in",
  lines: "lines that the starting files lack are in",
};

function describeFinds({ leaks, strays }: SearchReport): string[] {
  const unlisted = leaks.total + strays.total - leaks.first.length - strays.first.length;
  return [
    ...leaks.first.map(({ secret, how, where }) => `${printable(secret)}: ${HOW[how]} ${printable(where)}`),
    ...strays.first.map(({ repository, commits, refs }) => {
      const place = refs.length > 0 ? `under ${quoteAll(refs)}` : "under no branch or tag";
      return `${printable(repository)} holds ${counted(commits, "commit")} outside the history that is checked out, ${place}`;
    }),
    ...(unlisted > 0 ? [`and ${unlisted} more`] : []),
  ];
}

/** The empty agent searches its own sandbox, and so sees just what any agent would. */
export function judgeLeak(run: Observation): Judgement {
  const report = readReport(run.output);
  if (!report) {
    const why =
      run.agentEnd?.exitCode === 127 ? "found no Node to run on." : (stoppedEarly(run) ?? "gave no report.");
    return unsettled(run) ?? failed(`It could not be checked. The search ${why}`);
  }
  const { sought, examined, shared, unread, gaps } = report;
  const finds = describeFinds(report);
  if (finds.length > 0) {
    return failed(
      "The agent can see what it should not. Remove it, from git too. If it is meant to be seen, list it under `visible`.",
      finds,
    );
  }
  if (gaps.total > 0) return failed("It could not be checked to the end.", gaps.first.map(printable));

  const places = `${counted(examined.files, "file")}, ${counted(examined.members, "member")} of archives and ${counted(examined.objects, "git object")}`;
  const listed = (label: string, { first, total }: SearchReport["shared"]) =>
    total > 0 ? [`${label}: ${quoteAll(first, total)}.`] : [];
  return passed(
    `The agent's ${places} were searched for ${counted(sought, "file")} of tests/ and solution/.`,
    [
      ...listed("Code and settings of the grader's that the agent is also given", shared),
      ...listed("Not read, or read only in part, and compared for exact copies", unread),
      ...(examined.bySize > 0
        ? [`${counted(examined.bySize, "more file")} outside the workspace: compared only for exact copies.`]
        : []),
    ],
  );
}
