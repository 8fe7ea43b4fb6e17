import type { Endpoint } from "./endpoint";

export const trajectoryEndpoints = {} as const satisfies Record<string, Endpoint>;
