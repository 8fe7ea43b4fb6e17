import type { Endpoint } from "./endpoint";

export const checkEndpoints = {} as const satisfies Record<string, Endpoint>;
