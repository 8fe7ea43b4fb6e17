import { z } from "zod";
import { idSchema, namedSchema } from "../common";
import * as account from "./accounts";
import * as board from "./boards";
import { comparisonEndpoints } from "./comparisons";
import type { Endpoint } from "./endpoint";
import { exportEndpoints } from "./exports";
import { importEndpoints } from "./imports";
import { paperEndpoints } from "./papers";
import { draftEndpoints } from "./drafts";
import { checkEndpoints } from "./checks";
import { correctionEndpoints } from "./corrections";
import { auditEndpoints } from "./audit";
import { backupEndpoints } from "./backups";
import { ledgerEndpoints } from "./ledger";
import { integrityEndpoints } from "./integrity";
import { ruleEndpoints } from "./rules";
import { storageEndpoints } from "./storage";
import { inspectionEndpoints } from "./inspections";
import { pushEndpoints } from "./pushes";
import { rubricEndpoints } from "./rubrics";
import { runRubricEndpoints } from "./run-rubrics";
import { runnerEndpoints } from "./runners";
import { runEndpoints } from "./runs";
import { secretEndpoints } from "./secrets";
import { byId, bySlug, doneSchema, pageSchemaOf, pagingSchema } from "./shared";
import { submissionEndpoints } from "./submitting";
import { trajectoryEndpoints } from "./trajectories";

export const API_ROOT = "/api/v1";

export type { Endpoint };

const inLab = bySlug.extend({ id: idSchema });

/** Every route for people and their programs. The routes, the client and `openapi.json` all follow from it. */
export const endpoints = {
  getHealth: {
    method: "GET",
    path: "/health",
    summary: "Whether the portal and its database answer, and how many runners are online",
    access: "public",
    response: z.object({ status: z.literal("ok"), runners: z.int() }),
  },
  listBenchmarks: {
    method: "GET",
    path: "/benchmarks",
    summary: "The benchmarks, with their tasks and tracks",
    access: "public",
    query: pagingSchema,
    response: pageSchemaOf(board.benchmarkViewSchema),
  },
  getBenchmark: {
    method: "GET",
    path: "/benchmarks/{slug}",
    summary: "One benchmark, with its tasks and tracks",
    access: "public",
    params: bySlug,
    response: board.benchmarkViewSchema,
  },
  getTask: {
    method: "GET",
    path: "/benchmarks/{slug}/tasks/{task}",
    summary: "One task, with the instruction that an agent gets",
    access: "public",
    params: bySlug.extend({ task: bySlug.shape.slug }),
    response: board.taskViewSchema,
  },
  getBoard: {
    method: "GET",
    path: "/benchmarks/{slug}/leaderboard",
    summary: "A benchmark's board, computed from its public entries' runs",
    access: "public",
    params: bySlug,
    query: board.filteredBoardQuerySchema,
    response: board.boardSchema,
  },
  ...comparisonEndpoints,
  ...exportEndpoints,
  ...importEndpoints,
  ...pushEndpoints,
  ...draftEndpoints,
  ...checkEndpoints,
  ...correctionEndpoints,
  ...auditEndpoints,
  ...backupEndpoints,
  ...ledgerEndpoints,
  ...integrityEndpoints,
  ...ruleEndpoints,
  ...storageEndpoints,
  ...inspectionEndpoints,
  ...paperEndpoints,
  ...rubricEndpoints,
  ...runRubricEndpoints,
  getEntry: {
    method: "GET",
    path: "/entries/{id}",
    summary: "An entry's figures and every run behind them",
    access: "public",
    params: byId,
    query: board.boardQuerySchema,
    response: board.entryViewSchema,
  },
  getEntryTask: {
    method: "GET",
    path: "/entries/{id}/tasks/{task}",
    summary: "An entry's raw values on one task, with each metric's baseline and reference",
    access: "public",
    params: byId.extend({ task: bySlug.shape.slug }),
    response: board.entryTaskSchema,
  },
  publishEntry: {
    method: "POST",
    path: "/entries/{id}/publish",
    summary: "Make a private entry public, for good",
    access: "signed-in",
    params: byId,
    response: doneSchema,
  },
  ...submissionEndpoints,
  ...runEndpoints,
  ...trajectoryEndpoints,
  ...secretEndpoints,
  getMe: {
    method: "GET",
    path: "/me",
    summary: "Who is calling, and their labs",
    access: "public",
    response: account.meSchema,
  },
  renameMe: {
    method: "PATCH",
    path: "/me",
    summary: "Set the name that lab mates see",
    access: "signed-in",
    body: account.renameSchema,
    response: doneSchema,
  },
  createLab: {
    method: "POST",
    path: "/labs",
    summary: "Create a lab, owned by the caller",
    access: "signed-in",
    body: account.newLabSchema,
    status: 201,
    response: namedSchema,
  },
  getLab: {
    method: "GET",
    path: "/labs/{slug}",
    summary: "A lab's members, invitations and tokens",
    access: "signed-in",
    params: bySlug,
    response: account.labViewSchema,
  },
  invite: {
    method: "POST",
    path: "/labs/{slug}/invitations",
    summary: "Invite someone to a lab",
    access: "signed-in",
    params: bySlug,
    body: account.inviteSchema,
    status: 201,
    response: account.newInvitationSchema,
  },
  withdrawInvitation: {
    method: "DELETE",
    path: "/labs/{slug}/invitations/{id}",
    summary: "Withdraw an invitation",
    access: "signed-in",
    params: inLab,
    response: doneSchema,
  },
  acceptInvitation: {
    method: "POST",
    path: "/invitations/accept",
    summary: "Join the lab that an invitation is for",
    access: "signed-in",
    body: account.invitationTokenSchema,
    response: account.invitationPreviewSchema,
  },
  changeRole: {
    method: "PATCH",
    path: "/labs/{slug}/members/{id}",
    summary: "Make a member an owner, or an owner a member",
    access: "signed-in",
    params: inLab,
    body: account.roleChangeSchema,
    response: doneSchema,
  },
  removeMember: {
    method: "DELETE",
    path: "/labs/{slug}/members/{id}",
    summary: "Remove a member, or leave. Their tokens for the lab are revoked",
    access: "signed-in",
    params: inLab,
    response: doneSchema,
  },
  createToken: {
    method: "POST",
    path: "/labs/{slug}/tokens",
    summary: "Create an API token that acts as the caller in this lab",
    access: "signed-in",
    params: bySlug,
    body: account.tokenRequestSchema,
    status: 201,
    response: account.newTokenSchema,
  },
  revokeToken: {
    method: "DELETE",
    path: "/labs/{slug}/tokens/{id}",
    summary: "Revoke an API token",
    access: "signed-in",
    params: inLab,
    response: doneSchema,
  },
  listMaintainers: {
    method: "GET",
    path: "/maintainers",
    summary: "The maintainers",
    access: "maintainer",
    query: pagingSchema,
    response: pageSchemaOf(account.maintainerSchema),
  },
  addMaintainer: {
    method: "POST",
    path: "/maintainers",
    summary: "Make whoever signs in with this address a maintainer",
    access: "maintainer",
    body: account.newMaintainerSchema,
    status: 201,
    response: account.maintainerSchema,
  },
  removeMaintainer: {
    method: "DELETE",
    path: "/maintainers/{id}",
    summary: "Take away a maintainer's powers",
    access: "maintainer",
    params: byId,
    response: doneSchema,
  },
  ...runnerEndpoints,
} as const satisfies Record<string, Endpoint>;

export type Endpoints = typeof endpoints;
