import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { downloadSnapshot } from "@/lib/services/snapshots/get";

export const GET = serve(endpoints.downloadSnapshot, ({ ctx, params }) => downloadSnapshot(ctx, params.id));
