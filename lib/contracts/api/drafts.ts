import type { Endpoint } from "./endpoint";

export const draftEndpoints = {} as const satisfies Record<string, Endpoint>;
