import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { sha256 } from "@/lib/formats/signature";
import type { Context } from "./context";

/** A bearer token with 256 random bits, too many to need a slow hash. */
export const newToken = (prefix = "") => prefix + randomBytes(32).toString("base64url");
export const hashToken = (token: string) => sha256(token);

export const deriveKey = (
  { secret }: Pick<Context, "secret">,
  purpose: "sign-in" | "stored-secrets" | `attempt ${string}`,
) => Buffer.from(hkdfSync("sha256", secret, "assay", purpose, 32));

/** The first encrypts, and any may decrypt. The installation's secret serves until there is a master key. */
const mastersOf = ({ masterKeys, secret }: Pick<Context, "secret" | "masterKeys">) => [...masterKeys, secret];

const cipherKey = (secret: string) => deriveKey({ secret }, "stored-secrets");

/** AES-256-GCM. `owner` binds the result to its row, so that it cannot be copied to another. */
export function encrypt(ctx: Context, owner: string, text: string): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv("aes-256-gcm", cipherKey(mastersOf(ctx)[0]!), nonce).setAAD(
    Buffer.from(owner),
  );
  const data = Buffer.concat([cipher.update(text), cipher.final()]);
  return ["v1", ...[nonce, cipher.getAuthTag(), data].map((part) => part.toString("base64url"))].join(".");
}

/** Null if no key opens it. `current` is whether the first key did. */
export function tryDecrypt(
  ctx: Pick<Context, "secret" | "masterKeys">,
  owner: string,
  stored: string,
): { text: string; current: boolean } | null {
  const [, nonce = "", tag = "", data = ""] = stored.split(".");
  for (const [index, master] of mastersOf(ctx).entries()) {
    try {
      const decipher = createDecipheriv("aes-256-gcm", cipherKey(master), Buffer.from(nonce, "base64url"), {
        authTagLength: 16,
      });
      decipher.setAAD(Buffer.from(owner)).setAuthTag(Buffer.from(tag, "base64url"));
      const text = Buffer.concat([decipher.update(data, "base64url"), decipher.final()]).toString();
      return { text, current: index === 0 };
    } catch {
      // It was stored under another key.
    }
  }
  return null;
}

export function decrypt(ctx: Context, owner: string, stored: string): string {
  const opened = tryDecrypt(ctx, owner, stored);
  if (opened) return opened.text;
  throw new Error(
    `The stored secret of ${owner} cannot be decrypted: ASSAY_MASTER_KEYS, ASSAY_SECRET or secrets.json has changed. Restore it, or rotate that secret.`,
  );
}
