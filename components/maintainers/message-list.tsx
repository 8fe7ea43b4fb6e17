"use client";

import { counted } from "@/lib/contracts/amounts";
import type { MessageView } from "@/lib/contracts/api/queue";
import { ActionButton } from "../ui/action-button";
import { api } from "../ui/api";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { Row, Rows } from "../ui/rows";
import { Time } from "../ui/time";

const ASKS: Record<MessageView["type"], string> = { "run.requested": "Start", "run.cancelled": "Cancel" };

export function MessageList({ messages }: { messages: MessageView[] }) {
  return (
    <Rows>
      {messages.map(({ id, type, runner, run, state, canRedeliver, createdAt, tries, tryCount }) => (
        <Row
          key={id}
          title={
            <span className="wrap-anywhere">
              <Link href={`/runs/${run}`} className="link">
                {ASKS[type]} run {run.slice(0, 8)}
              </Link>{" "}
              on {runner.name}
            </span>
          }
          detail={
            <>
              <p className="wrap-anywhere">
                <Time at={createdAt} seconds /> · <code>{id}</code>
              </p>
              {tries.length > 0 && (
                <details>
                  <summary className="cursor-pointer py-0.5">
                    {counted(tryCount, "try", "tries")}. {describeTry(tries.at(-1)!)}
                  </summary>
                  {tries.map((one, index) => (
                    <p key={index}>
                      <Time at={one.at} seconds /> {describeTry(one)}
                    </p>
                  ))}
                </details>
              )}
            </>
          }
        >
          {canRedeliver && (
            <ActionButton small action={() => api("POST /messages/{id}/redeliver", { params: { id } })}>
              Redeliver
            </ActionButton>
          )}
          <Badge alarm={state !== "delivered"}>{state}</Badge>
        </Row>
      ))}
    </Rows>
  );
}

const describeTry = ({ status, error }: MessageView["tries"][number]) =>
  error ?? `The runner answered ${status}.`;
