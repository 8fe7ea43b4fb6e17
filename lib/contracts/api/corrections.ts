import type { Endpoint } from "./endpoint";

export const correctionEndpoints = {} as const satisfies Record<string, Endpoint>;
