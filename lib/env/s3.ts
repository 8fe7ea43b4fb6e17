import { z } from "zod";
import { Refusal } from "@/lib/contracts/errors";
import type { S3Settings } from "@/lib/contracts/s3";
import { flag, group, origin, text } from "./read";

export const s3Variables = {
  ASSAY_S3_BUCKET: z
    .string()
    .regex(/^[\w.-]{3,255}$/, "must be a bucket's name alone, with no s3:// and no slash")
    .optional(),
  ASSAY_S3_PREFIX: z
    .string()
    .regex(
      /^\/?(\w[\w.-]*(\/|$))*$/,
      "must be names of letters, digits, dots, dashes and underscores, with slashes between them",
    )
    .max(500, "must be at most 500 characters")
    .optional(),
  ASSAY_S3_ENDPOINT: origin
    .refine((url) => !/[@?#]/.test(url), "must have no user name, password or query")
    .optional(),
  ASSAY_S3_REGION: z
    .string()
    .regex(/^[a-z0-9-]+$/i, "must be a region's name, such as eu-west-1")
    .optional(),
  ASSAY_S3_PATH_STYLE: flag.optional(),
  ASSAY_S3_ACCESS_KEY_ID: text,
  ASSAY_S3_SECRET_ACCESS_KEY: text,
  ASSAY_S3_MACHINE_CREDENTIALS: flag.optional(),
};

export function s3Settings(env: z.infer<z.ZodObject<typeof s3Variables>>): S3Settings | null {
  if (!env.ASSAY_S3_BUCKET) {
    const stray = Object.entries(env).find(([name, value]) => name in s3Variables && value !== undefined);
    if (stray) throw new Refusal("invalid", `${stray[0]} is set, but ASSAY_S3_BUCKET is not.`);
    return null;
  }
  const keys = group(env, ["ASSAY_S3_ACCESS_KEY_ID", "ASSAY_S3_SECRET_ACCESS_KEY"]);
  if ((keys !== null) === (env.ASSAY_S3_MACHINE_CREDENTIALS ?? false)) {
    throw new Refusal(
      "invalid",
      "ASSAY_S3_BUCKET needs either ASSAY_S3_ACCESS_KEY_ID and ASSAY_S3_SECRET_ACCESS_KEY, or ASSAY_S3_MACHINE_CREDENTIALS=true, and not both.",
    );
  }
  // The S3 client would advise a newer Node at each start, for versions of itself that we do not use.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
  const prefix = (env.ASSAY_S3_PREFIX ?? "").replace(/^\/|\/$/g, "");
  return {
    bucket: env.ASSAY_S3_BUCKET,
    prefix: prefix && `${prefix}/`,
    endpoint: env.ASSAY_S3_ENDPOINT ?? null,
    region: env.ASSAY_S3_REGION ?? "us-east-1",
    pathStyle: env.ASSAY_S3_PATH_STYLE ?? env.ASSAY_S3_ENDPOINT !== undefined,
    keys: keys && {
      accessKeyId: keys.ASSAY_S3_ACCESS_KEY_ID,
      secretAccessKey: keys.ASSAY_S3_SECRET_ACCESS_KEY,
    },
  };
}
