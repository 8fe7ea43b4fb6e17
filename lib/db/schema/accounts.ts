import { sql } from "drizzle-orm";
import { boolean, index, integer, pgTable, primaryKey, text, uniqueIndex, uuid } from "drizzle-orm/pg-core";
import { ROLES } from "@/lib/contracts/status";
import { id, time } from "./columns";

export const users = pgTable("users", {
  id: id(),
  name: text(),
  /** In lower case, and only ever an address that its holder, a provider or a maintainer vouched for. */
  email: text().unique(),
  emailVerified: time(),
  maintainer: boolean().notNull().default(false),
  /** Whether they get e-mail about their labs' runs. */
  notices: boolean().notNull().default(true),
  createdAt: time().notNull(),
});

const userId = () =>
  uuid()
    .notNull()
    .references(() => users.id);

/** A GitHub or OIDC identity. The provider's tokens are not kept. */
export const identities = pgTable(
  "identities",
  { provider: text().notNull(), subject: text().notNull(), userId: userId() },
  (t) => [primaryKey({ columns: [t.provider, t.subject] })],
);

export const sessions = pgTable("sessions", {
  tokenHash: text().primaryKey(),
  userId: userId(),
  expiresAt: time().notNull(),
});

export const signInLinks = pgTable("sign_in_links", {
  tokenHash: text().primaryKey(),
  email: text().notNull(),
  expiresAt: time().notNull(),
});

export const labs = pgTable(
  "labs",
  {
    id: id(),
    slug: text().notNull().unique(),
    name: text().notNull(),
    /** Exempt from quotas and from the limit on submissions an hour. */
    unlimited: boolean().notNull().default(false),
    /** Null for the portal's default. */
    quotaHours: integer(),
    createdAt: time().notNull(),
  },
  (t) => [uniqueIndex("labs_name").on(sql`lower(${t.name})`)],
);

export const labId = () =>
  uuid()
    .notNull()
    .references(() => labs.id);

export const memberships = pgTable(
  "memberships",
  { labId: labId(), userId: userId(), role: text({ enum: ROLES }).notNull(), createdAt: time().notNull() },
  (t) => [primaryKey({ columns: [t.labId, t.userId] }), index().on(t.userId)],
);

export const invitations = pgTable(
  "invitations",
  {
    id: id(),
    labId: labId(),
    email: text().notNull(),
    role: text({ enum: ROLES }).notNull(),
    tokenHash: text().notNull().unique(),
    invitedBy: userId(),
    createdAt: time().notNull(),
    expiresAt: time().notNull(),
    /** When it was accepted, withdrawn or replaced. */
    closedAt: time(),
  },
  (t) => [index().on(t.labId)],
);

export const apiTokens = pgTable(
  "api_tokens",
  {
    id: id(),
    labId: labId(),
    userId: userId(),
    name: text().notNull(),
    tokenHash: text().notNull().unique(),
    /** Its first characters, to tell tokens apart. */
    hint: text().notNull(),
    /** Whether it also carries its holder's powers as a maintainer. */
    maintainer: boolean().notNull().default(false),
    createdAt: time().notNull(),
    lastUsedAt: time(),
    revokedAt: time(),
  },
  (t) => [index().on(t.labId)],
);
