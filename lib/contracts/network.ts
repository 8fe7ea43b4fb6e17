import { z } from "zod";

export const NETWORKS = ["none", "allow-list", "open"] as const;

/** Names that an allow list may use for the hosts behind them. */
export const HOST_GROUPS = {
  "package-indexes": [
    ...["pypi.org", "files.pythonhosted.org", "download.pytorch.org", "conda.anaconda.org"],
    ...["registry.npmjs.org", "index.crates.io", "static.crates.io", "proxy.golang.org", "sum.golang.org"],
  ],
  "model-hubs": ["huggingface.co", "*.huggingface.co", "*.hf.co"],
} as const;

const HOST = String.raw`(\*\.)?[a-z0-9_-]+(\.[a-z0-9_-]+)*`;

export const allowedHostSchema = z
  .string()
  .max(260)
  .toLowerCase()
  .regex(
    new RegExp(`^${HOST}(:\\d{1,5})?$`),
    `must be a host such as pypi.org or *.example.org, or one of ${Object.keys(HOST_GROUPS).join(", ")}`,
  );

export const blockedAddressSchema = z
  .string()
  .max(500)
  .regex(new RegExp(`^(https?://)?${HOST}(:\\d{1,5})?([/?]\\S*)?$`, "i"), "must be a host or a web address");

/** Why the proxy keeps an agent from its task's blocked sites. The detectors look for these words in stored logs. */
export const BLOCKED_SITE = "the task blocks that site";
export const UNNAMED_HOST = "the task blocks some sites, so a host must be given by its name";
