import { Argument, type Command } from "commander";
import { check, type Diagnosis, fine, warning } from "@/lib/contracts/doctor";
import { portalSettings, runnerSettings } from "@/lib/env";
import { isRunnerShell, unknownSettings } from "@/lib/env/unknown";
import { lookAtListener, lookAtPortal, lookAtPublicAddress } from "../doctor/addresses";
import { lookAtFolder } from "../doctor/folder";
import { describeDiagnoses } from "../doctor/report";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { printResult } from "../terminal/output";

type Checks = Promise<Diagnosis[]>[];

async function portalChecks(): Promise<Checks> {
  const settings = portalSettings();
  const { checkPortal } = await import("@/lib/server/doctor");
  return [
    check("data folder", () => lookAtFolder(settings.dataDir)),
    ...checkPortal(settings),
    check("portal", () => lookAtListener(settings)),
    check("public address", () => lookAtPublicAddress(settings)),
    ...(settings.localRunner ? [(await import("@/runner/doctor")).checkLocalRunner(settings.dataDir)] : []),
  ];
}

async function runnerChecks(): Promise<Checks> {
  const settings = runnerSettings();
  const { checkAddresses, checkSignature, checkWorkplace } = await import("@/runner/doctor");
  checkAddresses(settings);
  const portal = check("portal", () => lookAtPortal(settings.portalUrl));
  return [
    check("data folder", () => lookAtFolder(settings.dataDir)),
    portal,
    portal.then(([reached]) => (reached?.level === "ok" ? checkSignature(settings) : [])),
    checkWorkplace(settings),
  ];
}

async function examine(role: "portal" | "runner"): Promise<Diagnosis[]> {
  const names = await check("settings", () => unknownSettings().map((line) => warning(line)));
  let checks: Checks = [];
  const values = await check("settings", async () => {
    checks = await (role === "portal" ? portalChecks() : runnerChecks());
    return fine(`Those of a ${role} can be read.`);
  });
  return [...names, ...values, ...(await Promise.all(checks)).flat()];
}

export function addDoctor(program: Command): void {
  program
    .command("doctor")
    .description("Check a portal's or a runner's settings and all that they name, and change nothing")
    .addArgument(
      new Argument("[role]", "by default a runner if ASSAY_RUNNER_ID is set").choices(["portal", "runner"]),
    )
    .addOption(jsonOption())
    .addHelpText("after", "\nRun it as the service's user, with its settings. It exits with 1 on a problem.")
    .addHelpText("after", examples("assay doctor", "assay doctor runner --json"))
    .action(async (asked: "portal" | "runner" | undefined, { json }: JsonOption) => {
      const role = asked ?? (isRunnerShell() ? "runner" : "portal");
      const findings = await examine(role);
      const problems = findings.filter(({ level }) => level === "problem").length;
      await printResult(json, { role, healthy: problems === 0, findings }, describeDiagnoses(findings));
      if (problems > 0)
        throw new Error(`The ${role} has ${problems === 1 ? "a problem" : `${problems} problems`}.`);
    });
}
