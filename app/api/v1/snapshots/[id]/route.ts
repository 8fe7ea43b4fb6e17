import { endpoints } from "@/lib/contracts/api/endpoints";
import { CheckedJson, serve } from "@/lib/http/endpoint";
import { getSnapshotJson } from "@/lib/services/snapshots/get";

export const GET = serve(
  endpoints.getSnapshot,
  async ({ ctx, params }) => new CheckedJson(await getSnapshotJson(ctx, params.id)),
);
