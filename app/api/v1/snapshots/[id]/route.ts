import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { getSnapshot } from "@/lib/services/snapshots/get";

export const GET = serve(endpoints.getSnapshot, ({ ctx, params }) => getSnapshot(ctx, params.id));
