import type { Endpoint } from "./endpoint";

export const ledgerEndpoints = {} as const satisfies Record<string, Endpoint>;
