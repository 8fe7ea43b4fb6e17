import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { listInspections } from "@/lib/services/inspections/list";
import { requestInspection } from "@/lib/services/inspections/request";

export const GET = serve(endpoints.listInspections, ({ ctx, actor, params }) =>
  listInspections(ctx, actor, params.id),
);

export const POST = serve(endpoints.requestInspection, ({ ctx, actor, params }) =>
  requestInspection(ctx, actor, params.id),
);
