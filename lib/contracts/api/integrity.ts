import type { Endpoint } from "./endpoint";

export const integrityEndpoints = {} as const satisfies Record<string, Endpoint>;
