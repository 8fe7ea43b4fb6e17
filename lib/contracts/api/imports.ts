import type { Endpoint } from "./endpoint";

export const importEndpoints = {} as const satisfies Record<string, Endpoint>;
