import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { deleteSecret } from "@/lib/services/secrets/delete";
import { setSecret } from "@/lib/services/secrets/set";

export const PUT = serve(endpoints.setSecret, ({ ctx, actor, params, body }) =>
  setSecret(ctx, actor, params.slug, params.name, body.value),
);

export const DELETE = serve(endpoints.deleteSecret, ({ ctx, actor, params }) =>
  deleteSecret(ctx, actor, params.slug, params.name),
);
