import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { getInspector, removeInspector, setInspector } from "@/lib/services/inspections/inspector";

export const GET = serve(endpoints.getInspector, ({ ctx, actor, params }) =>
  getInspector(ctx, actor, params.slug),
);

export const PUT = serve(endpoints.setInspector, ({ ctx, actor, params, body }) =>
  setInspector(ctx, actor, params.slug, body),
);

export const DELETE = serve(endpoints.removeInspector, ({ ctx, actor, params }) =>
  removeInspector(ctx, actor, params.slug),
);
