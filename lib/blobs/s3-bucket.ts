import { ListObjectsV2Command, S3Client } from "@aws-sdk/client-s3";
import { errorCode, messageOf, Refusal } from "@/lib/contracts/errors";
import type { S3Settings } from "@/lib/contracts/s3";

export interface Bucket {
  client: S3Client;
  Bucket: string;
  prefix: string;
}

export function openBucket({ bucket, prefix, endpoint, region, pathStyle, keys }: S3Settings): Bucket {
  // With the default of 50, a few slow downloads would hold up every other request.
  const agent = { keepAlive: true, maxSockets: 1024 };
  const client = new S3Client({
    region,
    endpoint: endpoint ?? undefined,
    forcePathStyle: pathStyle,
    credentials: keys ? { ...keys } : undefined,
    defaultsMode: "standard",
    ignoreConfiguredEndpointUrls: true,
    maxAttempts: 3,
    // Many stores refuse the client's newer checksums. Content-MD5 and our own SHA-256 work with any.
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
    requestHandler: { connectionTimeout: 5000, socketTimeout: 30_000, httpAgent: agent, httpsAgent: agent },
  });
  return { client, Bucket: bucket, prefix };
}

export const bucketAddress = ({ bucket, prefix, endpoint }: S3Settings) =>
  `s3://${bucket}/${prefix}${endpoint ? ` at ${endpoint}` : ""}`;

export const httpStatusOf = (error: unknown) =>
  (error as { $metadata?: { httpStatusCode?: number } } | undefined)?.$metadata?.httpStatusCode;

export const errorName = (error: unknown) => (error instanceof Error ? error.name : "");

/** Whoever asked may be anyone, so it names the fault and not the store's address. */
export function unavailable(cause: unknown): never {
  const [name, status] = [errorCode(cause) ?? errorName(cause), httpStatusOf(cause)];
  const fault = name === "AbortError" ? "it does not answer" : [status, name].filter(Boolean).join(" ");
  throw new Refusal(
    "unavailable",
    `The portal's file store cannot be used just now (${fault}). Try again shortly.`,
    { cause, retryAfterSec: 5 },
  );
}

function adviceFor(error: unknown): string {
  const [name, status] = [errorName(error), httpStatusOf(error)];
  if (name === "NoSuchBucket") return "There is no such bucket. Create it, or correct ASSAY_S3_BUCKET";
  if (name === "InvalidAccessKeyId") return "It does not know the key in ASSAY_S3_ACCESS_KEY_ID";
  if (name === "SignatureDoesNotMatch") return "ASSAY_S3_SECRET_ACCESS_KEY is not that key's secret";
  if (name === "RequestTimeTooSkewed") return "This machine's clock is too far from the store's";
  if (name === "CredentialsProviderError") return "This machine provides no credentials. Set a key";
  if (name === "AuthorizationHeaderMalformed" || status === 301)
    return "The bucket is in another region. Correct ASSAY_S3_REGION";
  if (status === 403) return "The key may not list, read, write and delete there. Correct its policy";
  const reason = messageOf(error).split("\n")[0] || errorCode(error);
  return `It does not answer as S3 does (${reason}). Check ASSAY_S3_ENDPOINT and ASSAY_S3_PATH_STYLE`;
}

/** For whoever starts the portal: which setting is wrong. */
export const refuseSettings = (settings: S3Settings, cause: unknown) =>
  new Refusal("unavailable", `Cannot use the file store ${bucketAddress(settings)}. ${adviceFor(cause)}.`, {
    cause,
  });

/** Unlike a HEAD, a listing that fails says why. */
export async function reach({ client, Bucket, prefix }: Bucket): Promise<void> {
  const { Name } = await client.send(new ListObjectsV2Command({ Bucket, Prefix: prefix, MaxKeys: 1 }));
  if (!Name) throw new Error("its reply is not a bucket's listing");
}
