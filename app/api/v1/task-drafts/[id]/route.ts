import { endpoints } from "@/lib/contracts/api/endpoints";
import { DONE } from "@/lib/contracts/api/shared";
import { serve } from "@/lib/http/endpoint";
import { discardDraft, editDraft } from "@/lib/services/drafts/edit";
import { getDraft } from "@/lib/services/drafts/get";

export const GET = serve(endpoints.getDraft, ({ ctx, actor, params }) => getDraft(ctx, actor, params.id));

export const PATCH = serve(endpoints.editDraft, ({ ctx, actor, params, body }) =>
  editDraft(ctx, actor, params.id, body),
);

export const DELETE = serve(endpoints.discardDraft, ({ ctx, actor, params }) =>
  discardDraft(ctx, actor, params.id).then(() => DONE),
);
