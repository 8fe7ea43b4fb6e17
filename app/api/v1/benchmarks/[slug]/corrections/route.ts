import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { proposeUploaded } from "@/lib/services/corrections/propose";

export const POST = serve(endpoints.proposeCorrection, ({ ctx, actor, params, body }) =>
  proposeUploaded(ctx, actor, params.slug, body),
);
