"use client";

import type { Holdout } from "@/lib/contracts/api/integrity";
import { ActionButton } from "../ui/action-button";
import { api } from "../ui/api";
import { Badge } from "../ui/badge";
import { ConfirmButton } from "../ui/confirm-button";
import { Row, Rows } from "../ui/rows";

export function HoldoutList({ slug, tasks }: { slug: string; tasks: Holdout[] }) {
  const set = (task: string, heldOut: boolean) => () =>
    api("PUT /benchmarks/{slug}/held-out/{task}", { params: { slug, task }, body: { heldOut } });
  return (
    <Rows>
      {tasks.map(({ task, title, heldOut }) => (
        <Row key={task} title={title} detail={task}>
          {heldOut ? (
            <>
              <Badge>held out</Badge>
              <ConfirmButton
                small
                label="Disclose"
                question={`Disclose ${task}?`}
                confirm="Disclose"
                action={set(task, false)}
              >
                Its instruction, its runs’ papers and the trajectories that labs share become public at once.
                You can hold it out again, but cannot take back what was read.
              </ConfirmButton>
            </>
          ) : (
            <ActionButton small action={set(task, true)}>
              Hold out
            </ActionButton>
          )}
        </Row>
      ))}
    </Rows>
  );
}
