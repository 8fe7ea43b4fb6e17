import { z } from "zod";
import { Refusal } from "@/lib/contracts/errors";
import { blockedAddressSchema } from "@/lib/contracts/network";
import { parseFields } from "../fields";
import { quote } from "../wording";
import { readYaml } from "../yaml";

const entries = z.array(z.string().max(500)).max(1000).nullish();
const listSchema = z.object({ urls: entries, patterns: entries });

/** A pattern that begins with a host, as `*mirror.example.org*1234*` does. One such as `*paper.474*` does not. */
const PATTERN_HOST = /^\*?((?:[a-z0-9-]+\.)+[a-z]{2,})(?:[*/]|$)/;

/**
 * The sites in a YAML list of `urls` and `patterns`. The proxy cannot block less than a site, and the rest of
 * an address would name what is being withheld.
 */
export function readBlockedSites(bytes: Uint8Array, fileName: string): string[] {
  const { urls, patterns } = parseFields(listSchema, readYaml(bytes, fileName), fileName);
  if (!urls && !patterns) throw new Refusal("invalid", `${fileName} lists neither urls nor patterns.`);
  const sites = (urls ?? []).map((url) => {
    if (!blockedAddressSchema.safeParse(url.trim()).success)
      throw new Refusal("invalid", `${fileName}: ${quote(url)} is not a host or a web address.`);
    return url.trim().replace(/^(https?:\/\/)?(\*\.)?([^:/?]+).*$/i, "$3");
  });
  const named = (patterns ?? []).flatMap((pattern) => PATTERN_HOST.exec(pattern.toLowerCase())?.[1] ?? []);
  const all = new Set([...sites, ...named].map((site) => site.toLowerCase().replace(/^www\./, "")));
  return [...all].filter((site) => ![...all].some((other) => site.endsWith(`.${other}`))).sort();
}
