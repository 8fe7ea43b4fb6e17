import { homedir } from "node:os";
import path from "node:path";
import { origin, read, shared, text, type Variables } from "./read";

export function clientSettings(variables: Variables = process.env) {
  const env = read(
    {
      ASSAY_URL: origin.optional(),
      ASSAY_TOKEN: text,
      ASSAY_ALLOW_HTTP: shared.ASSAY_ALLOW_HTTP,
      XDG_CONFIG_HOME: text,
    },
    variables,
  );
  return {
    url: env.ASSAY_URL ?? null,
    token: env.ASSAY_TOKEN ?? null,
    allowHttp: env.ASSAY_ALLOW_HTTP,
    loginFile: path.join(env.XDG_CONFIG_HOME ?? path.join(homedir(), ".config"), "assay", "login.json"),
  };
}
