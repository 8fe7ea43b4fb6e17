import { startScriptedRunner } from "./scripted-runner";

export const FAULT = "The disk is full.";

/** Takes every run and gives it up as its own fault, until `mend` is called. After that it keeps what it takes. */
export async function startFaultyRunner(portalUrl, registered) {
  let broken = true;
  // An answer is refused if its message came twice. The test sees whether one arrived.
  const { stop } = await startScriptedRunner(
    portalUrl,
    registered,
    {},
    ({ run, attempt, taskVersion }, send) =>
      send(broken ? "run.finished" : "run.started", {
        ...{ run, attempt, taskVersion },
        ...(broken ? { status: "infrastructure", detail: FAULT, timings: {} } : { sandbox: "bubblewrap" }),
      }).catch(() => {}),
  );
  return { mend: () => (broken = false), stop };
}
