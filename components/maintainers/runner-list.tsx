"use client";

import { useState } from "react";
import type { Output } from "@/lib/client/api";
import type { RunnerView } from "@/lib/contracts/api/runners";
import { ManualLink } from "../manual/manual-link";
import { ActionButton } from "../ui/action-button";
import { ActionForm, type ReadField } from "../ui/action-form";
import { api } from "../ui/api";
import { ConfirmButton } from "../ui/confirm-button";
import { TextField } from "../ui/fields";
import { Empty, Notice } from "../ui/notice";
import { Snippet } from "../ui/snippet";
import { RunnerCard } from "./runner-card";

type Secret = Output<"POST /runners">;

export function RunnerList({ runners, portalUrl }: { runners: RunnerView[]; portalUrl: string }) {
  const [made, setMade] = useState<Secret & { rotated: boolean }>();

  async function register(field: ReadField) {
    setMade({ ...(await api("POST /runners", { body: { name: field("name") } })), rotated: false });
  }
  async function rotate(id: string) {
    setMade({ ...(await api("POST /runners/{id}/secret", { params: { id } })), rotated: true });
  }
  async function revoke(id: string) {
    await api("DELETE /runners/{id}", { params: { id } });
    if (made?.id === id) setMade(undefined);
  }

  const settings = made && (
    <Notice title={`Copy the settings of “${made.name}” now`}>
      <p>
        The secret is shown only once.{" "}
        {made.rotated ? (
          "Restart the runner with it. The old one works for another 24 hours."
        ) : (
          <>
            Save these as <code>runner.env</code> on the machine, and start it there. It fetches its work, so
            no port need be open to it. The manual says how to{" "}
            <ManualLink page="installing">install the assay command</ManualLink>, and{" "}
            <ManualLink page="runner">what else the machine needs</ManualLink>.
          </>
        )}
      </p>
      <Snippet label="Settings">
        {[
          `ASSAY_URL=${portalUrl}`,
          `ASSAY_RUNNER_ID=${made.id}`,
          `ASSAY_RUNNER_SECRET=${made.secret}`,
          ...(made.rotated ? [] : ["ASSAY_RUNNER_POLL=true"]),
        ].join("\n")}
      </Snippet>
      {!made.rotated && (
        <Snippet label="Command">{"(set -a && . ./runner.env && exec assay runner)"}</Snippet>
      )}
    </Notice>
  );

  return (
    <>
      <div className="max-w-xl">
        <ActionForm submit="Register" action={register}>
          <TextField label="Name of a new runner" name="name" autoComplete="off" maxLength={80} />
        </ActionForm>
      </div>
      {made?.rotated === false && settings}
      {runners.length === 0 && <Empty>There is no runner, so submissions wait. Register one above.</Empty>}
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
        {runners.map((runner) => {
          const { id, name, drained, local } = runner;
          return (
            <RunnerCard key={id} runner={runner}>
              <div className="flex flex-wrap gap-2">
                <ActionButton
                  small
                  action={() => api("PATCH /runners/{id}", { params: { id }, body: { drained: !drained } })}
                >
                  {drained ? "Give it work again" : "Drain"}
                </ActionButton>
                {!local && (
                  <>
                    <ConfirmButton
                      small
                      label="Rotate the secret"
                      question={`Give “${name}” a new secret?`}
                      confirm="Make a new secret"
                      action={() => rotate(id)}
                    >
                      Its present secret works for another 24 hours. Restart it with the new one before then.
                    </ConfirmButton>
                    <ConfirmButton
                      small
                      label="Revoke"
                      question={`Revoke “${name}”?`}
                      confirm="Revoke the runner"
                      action={() => revoke(id)}
                    >
                      It is refused from now on, for good. The runs that it holds are tried again on another.
                    </ConfirmButton>
                  </>
                )}
              </div>
              {made?.rotated && made.id === id && settings}
            </RunnerCard>
          );
        })}
      </div>
    </>
  );
}
