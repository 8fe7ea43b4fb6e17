import type { Endpoint } from "./endpoint";

export const inspectionEndpoints = {} as const satisfies Record<string, Endpoint>;
