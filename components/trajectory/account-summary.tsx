import { formatCount } from "@/lib/contracts/amounts";
import type { Account } from "@/lib/contracts/api/trajectories";
import { formatCost, formatTokens } from "../run/amounts";
import { Figure, Figures } from "../ui/figures";
import { Link } from "../ui/link";
import { Notice } from "../ui/notice";
import { Term } from "../ui/term";
import { trajectoryAddress, apiAddress, type TrajectoryView } from "./address";
import { accountName, STEP_MEANINGS, ORIGINS } from "./wording";

export function AccountSummary({
  view,
  account,
  all,
}: {
  view: TrajectoryView;
  account: Account;
  all: Account[];
}) {
  const { steps, conversations, promptTokens, cachedTokens, completionTokens, costNanoUsd } = account;
  const { conversation } = view.query;
  return (
    <div className="space-y-4">
      {all.length > 1 && (
        <nav aria-label="Accounts" className="flex flex-wrap gap-2">
          {all.map((one) => (
            <Link
              key={one.account}
              href={trajectoryAddress(view, { account: one.account })}
              aria-current={one === account || undefined}
              className={`button button-small ${one === account ? "button-primary" : ""}`}
            >
              {accountName(one, all)}
            </Link>
          ))}
        </nav>
      )}
      <p className="text-sm text-muted">
        {ORIGINS[account.kind]}{" "}
        {steps > 0 && (
          <a href={apiAddress(view, "download", { conversation })} className="link whitespace-nowrap">
            Download {conversation && "this conversation"} as ATIF
          </a>
        )}
      </p>
      <Figures>
        <Figure name="Steps">{formatCount(steps)}</Figure>
        {conversations > 1 && (
          <Figure name={<Term means={STEP_MEANINGS.conversations}>Conversations</Term>}>
            {formatCount(conversations)}
          </Figure>
        )}
        {promptTokens !== null && (
          <Figure name="Tokens in" note={cachedTokens ? `${formatTokens(cachedTokens)} cached` : null}>
            {formatTokens(promptTokens)}
          </Figure>
        )}
        {completionTokens !== null && <Figure name="Tokens out">{formatTokens(completionTokens)}</Figure>}
        {costNanoUsd !== null && (
          <Figure name="Cost" note={account.kind === "agent" && "as it claims"}>
            {formatCost(costNanoUsd)}
          </Figure>
        )}
      </Figures>
      {account.notices.map((notice) => (
        <Notice key={notice}>{notice}</Notice>
      ))}
    </div>
  );
}
