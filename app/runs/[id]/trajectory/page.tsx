import { HeldOut, LabOnly } from "@/components/run/lab-only";
import { RunHeader } from "@/components/run/run-header";
import { AccountSummary } from "@/components/trajectory/account-summary";
import { stepQueryOf } from "@/components/trajectory/address";
import { StepFilters } from "@/components/trajectory/filters";
import { StepList } from "@/components/trajectory/step-list";
import { AutoRefresh } from "@/components/ui/auto-refresh";
import { BadAddress } from "@/components/ui/bad-address";
import { Empty } from "@/components/ui/notice";
import { byId } from "@/lib/contracts/api/shared";
import { trajectoryPageQuerySchema } from "@/lib/contracts/api/trajectories";
import { isFinal } from "@/lib/contracts/status";
import { orNotFound, personalPage } from "@/lib/http/page";
import { orRefusal, type PageInput, paramsOf, queryOf } from "@/lib/http/page-input";
import { getRun } from "@/lib/services/runs/get";
import { describeTrajectories } from "@/lib/services/trajectories/describe";
import { listSteps } from "@/lib/services/trajectories/list";

export default async function TrajectoryPage(input: PageInput) {
  const { id } = await paramsOf(byId, input);
  const { ctx, actor } = await personalPage();
  const run = await orNotFound(getRun(ctx, actor, id));
  const header = <RunHeader run={run} tab="trajectory" />;
  if (run.marks.trajectory !== "readable") {
    const Why = run.marks.trajectory === "held-out" ? HeldOut : LabOnly;
    return (
      <>
        {header}
        <Why what="the trajectory" />
      </>
    );
  }

  const path = `/runs/${id}/trajectory`;
  const query = await orRefusal(queryOf(trajectoryPageQuerySchema, input));
  if ("refusal" in query) return <BadAddress reason={query.refusal} path={path} />;
  const { accounts } = await describeTrajectories(ctx, actor, id);
  // By the earliest read, or the page could stop refreshing while its header says that the run goes on.
  const live = !isFinal(run.status);
  const account = query.account ? accounts.find((one) => one.account === query.account) : accounts[0];
  if (!account && query.account)
    return <BadAddress reason={`This run has no account named ${query.account}.`} path={path} />;
  if (!account) {
    return (
      <>
        {header}
        <Empty>
          {live
            ? "Nothing yet. Steps appear here as the agent calls its model."
            : "This run has no trajectory."}{" "}
          An agent gets one by calling a model through the gateway, or by leaving{" "}
          <code>$ASSAY_LOGS/trajectory.json</code>.
        </Empty>
        {live && <AutoRefresh />}
      </>
    );
  }

  const view = { run: id, query: { ...query, account: account.account } };
  const page = await listSteps(ctx, actor, id, stepQueryOf(view, account.steps));
  return (
    <div className="space-y-6">
      {header}
      <AccountSummary view={view} account={account} all={accounts} />
      <StepFilters view={view} account={account} />
      <StepList view={view} account={account} page={page} live={live} />
    </div>
  );
}
