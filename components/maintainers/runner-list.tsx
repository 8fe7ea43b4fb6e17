import { counted } from "@/lib/contracts/amounts";
import type { RunnerView } from "@/lib/contracts/api/runners";
import { Badge } from "../ui/badge";
import { Empty } from "../ui/notice";
import { Row, Rows } from "../ui/rows";
import { Time } from "../ui/time";

export function RunnerList({ runners }: { runners: RunnerView[] }) {
  if (runners.length === 0) {
    return (
      <Empty>
        There is no runner, so submissions wait. Register one with <code>assay runner add</code>.
      </Empty>
    );
  }
  return (
    <Rows>
      {runners.map(({ id, name, local, online, url, slots, sandbox, advice, lastSeenAt }) => (
        <Row
          key={id}
          title={name}
          detail={
            <>
              <p>
                {[local ? "Started by the portal" : url, counted(slots, "slot")].filter(Boolean).join(" · ")}
              </p>
              <p>
                {lastSeenAt ? (
                  <>
                    Last heard <Time at={lastSeenAt} seconds />
                  </>
                ) : (
                  "It has not called yet."
                )}
              </p>
              {advice && <p className="text-ink">{advice}</p>}
            </>
          }
        >
          {sandbox && <Badge alarm={sandbox === "none"}>{sandbox === "none" ? "no sandbox" : sandbox}</Badge>}
          <Badge alarm={!online}>{online ? "online" : "offline"}</Badge>
        </Row>
      ))}
    </Rows>
  );
}
