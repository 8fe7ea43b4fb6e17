import type { Endpoint } from "./endpoint";

export const ruleEndpoints = {} as const satisfies Record<string, Endpoint>;
