import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { createSnapshot } from "@/lib/services/snapshots/create";
import { listSnapshots } from "@/lib/services/snapshots/list";

export const GET = serve(endpoints.listSnapshots, ({ ctx, params, query }) =>
  listSnapshots(ctx, params.slug, query),
);

export const POST = serve(endpoints.createSnapshot, ({ ctx, actor, params, body }) =>
  createSnapshot(ctx, actor, params.slug, body),
);
