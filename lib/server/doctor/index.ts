import { existsSync } from "node:fs";
import { check, type Diagnosis, fine, problem } from "@/lib/contracts/doctor";
import type { PortalSettings } from "@/lib/env";
import { version } from "../../../package.json";
import { ownPath } from "../root";
import { lookAtMail, lookAtOidc } from "./sign-in";
import { checkStores } from "./stores";

const lookAtBuild = () =>
  existsSync(ownPath(".next", "BUILD_ID"))
    ? fine(`Assay ${version}, on Node ${process.versions.node}.`)
    : problem("The pages have not been built.", `Run \`npm run build\` in ${ownPath()}.`);

export function checkPortal(settings: PortalSettings): Promise<Diagnosis[]>[] {
  const { oidc } = settings;
  return [
    check("build", lookAtBuild),
    checkStores(settings),
    check("mail", () => lookAtMail(settings)),
    check("single sign-on", () => (oidc ? lookAtOidc(oidc.issuer) : [])),
  ];
}
