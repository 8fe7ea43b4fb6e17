import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { createDraft } from "@/lib/services/drafts/create";

export const POST = serve(endpoints.createDraft, ({ ctx, actor, body }) => createDraft(ctx, actor, body));
