import { z } from "zod";
import { list, origin, text } from "./read";

const WELL_KNOWN = {
  arxiv: "https://export.arxiv.org/api",
  crossref: "https://api.crossref.org",
  "semantic-scholar": "https://api.semanticscholar.org/graph/v1",
};

const NAMES = Object.keys(WELL_KNOWN) as (keyof typeof WELL_KNOWN)[];

const service = z
  .string()
  .transform((given) => {
    const [name = "", ...rest] = given.split("=");
    return { name, url: rest.join("=") || undefined };
  })
  .pipe(
    z.object({ name: z.enum(NAMES, `must be one of ${NAMES.join(", ")}`), url: origin.or(z.undefined()) }),
  );

export const referenceVariables = {
  ASSAY_REFERENCE_SERVICES: list(service).default([]),
  ASSAY_REFERENCE_CONTACT: z.email("must be an e-mail address").optional(),
  ASSAY_REFERENCE_SCHOLAR_KEY: text,
};

export const referenceSettings = (env: z.output<z.ZodObject<typeof referenceVariables>>) => ({
  /** Each service's base address. With none, nothing is looked up. */
  services: new Map(env.ASSAY_REFERENCE_SERVICES.map(({ name, url }) => [name, url ?? WELL_KNOWN[name]])),
  contact: env.ASSAY_REFERENCE_CONTACT ?? null,
  scholarKey: env.ASSAY_REFERENCE_SCHOLAR_KEY ?? null,
});
