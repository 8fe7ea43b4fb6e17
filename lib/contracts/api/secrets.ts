import type { Endpoint } from "./endpoint";

export const secretEndpoints = {} as const satisfies Record<string, Endpoint>;
