import type { Endpoint } from "./endpoint";

export const exportEndpoints = {} as const satisfies Record<string, Endpoint>;
