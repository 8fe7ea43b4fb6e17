import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { changeRules } from "@/lib/services/rules/change";
import { getRules } from "@/lib/services/rules/get";

export const GET = serve(endpoints.getRules, ({ ctx, actor, params }) => getRules(ctx, actor, params.slug));

export const PATCH = serve(endpoints.changeRules, ({ ctx, actor, params, body }) =>
  changeRules(ctx, actor, params.slug, body),
);
