"use client";

import { api } from "../ui/api";
import { ConfirmButton } from "../ui/confirm-button";
import { Section } from "../ui/section";

export function HoldoutSwitch({
  benchmark,
  task,
  heldOut,
}: {
  benchmark: string;
  task: string;
  heldOut: boolean;
}) {
  const flip = () =>
    api("PUT /benchmarks/{slug}/held-out/{task}", {
      params: { slug: benchmark, task },
      body: { heldOut: !heldOut },
    });
  return (
    <Section
      title={heldOut ? "It is held out" : "It is not held out"}
      about="A held-out task’s instruction, and its runs’ trajectories, papers and rubrics, are withheld from the public. Changing this makes no new version."
    >
      <ConfirmButton
        label={heldOut ? "Disclose it" : "Hold it out"}
        question={heldOut ? "Disclose this task?" : "Hold this task out?"}
        confirm={heldOut ? "Disclose" : "Hold out"}

        action={flip}
      >
        What the public has read cannot be taken back.
      </ConfirmButton>
    </Section>
  );
}
