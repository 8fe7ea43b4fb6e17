import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { exportSnapshot } from "@/lib/services/exports/board";

export const GET = serve(endpoints.getSnapshotCsv, ({ ctx, params }) =>
  exportSnapshot(ctx, params.id, "csv"),
);
