import { z } from "zod";
import { idSchema, lineSchema, namedSchema, timeSchema } from "../common";
import { ROLES } from "../status";

export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email("must be an e-mail address"));
const role = z.enum(ROLES);
const person = z.object({ id: idSchema, name: z.string().nullable(), email: z.string().nullable() });

export const meSchema = z.object({
  /** Null for a visitor. */
  user: person.extend({ maintainer: z.boolean() }).nullable(),
  /** With a token, only the token's lab. */
  labs: z.array(namedSchema.extend({ role })),
});
export type Me = z.infer<typeof meSchema>;

export const renameSchema = z.object({ name: lineSchema(80) });

// Joiners are part of some scripts and of emoji, but beside ASCII they can only disguise a name that is taken.
const DISGUISE = /(?<=^|\p{ASCII})\p{DI}+|\p{DI}+(?=$|\p{ASCII})/gu;
const asItLooks = (name: string) => name.normalize("NFKC").replace(DISGUISE, "").replace(/ {2,}/g, " ");

export const newLabSchema = z.object({ name: z.string().max(320).overwrite(asItLooks).pipe(lineSchema(80)) });

const invitationSchema = z.object({ id: idSchema, email: z.string(), role, expiresAt: timeSchema });

const tokenSchema = z.object({
  id: idSchema,
  name: z.string(),
  hint: z.string(),
  holder: person,
  maintainer: z.boolean(),
  createdAt: timeSchema,
  lastUsedAt: timeSchema.nullable(),
});

/** For a lab's members and maintainers. */
export const labViewSchema = namedSchema.extend({
  /** The caller's; null for a maintainer who is no member. */
  role: role.nullable(),
  canAdminister: z.boolean(),
  members: z.array(person.extend({ role })),
  /** Open ones; empty unless `canAdminister`. */
  invitations: z.array(invitationSchema),
  /** Live ones: the caller's own, or all with `canAdminister`. */
  tokens: z.array(tokenSchema),
});
export type LabView = z.infer<typeof labViewSchema>;

export const inviteSchema = z.object({ email: emailSchema, role: role.default("member") });
export const newInvitationSchema = invitationSchema.extend({
  /** Shown once. Whoever opens it first, signed in, joins the lab. */
  link: z.string(),
  /** False if there is no mail server or it failed: pass the link on yourself. */
  mailed: z.boolean(),
});
export const invitationTokenSchema = z.object({ token: z.string().min(1).max(200) });
export const invitationPreviewSchema = z.object({ lab: namedSchema, role });

export const roleChangeSchema = z.object({ role });

export const tokenRequestSchema = z.object({ name: lineSchema(80), maintainer: z.boolean().default(false) });
export const newTokenSchema = z.object({
  id: idSchema,
  name: z.string(),
  /** Shown once: only its hash is kept. */
  token: z.string(),
});

export const maintainerSchema = person;
export const newMaintainerSchema = z.object({ email: emailSchema });

/** What the sign-in page offers. */
export interface SignInMethods {
  providers: { id: "github" | "oidc"; name: string }[];
  mail: "smtp" | "console";
}
