import { z } from "zod";
import { lineSchema, slugSchema, textSchema, webUrlSchema } from "./common";
import { gpuSchema } from "./gpus";
import { providerSchema } from "./models";
import { schedulerSchema } from "./scheduler";

/** A runner says hello this often, and gets no new work after three periods of silence. */
export const HELLO_INTERVAL_SEC = 15;

/** 2 adds grants, networks, GPUs, agents' set-up and sources, and resuming. 3 adds Dockerfiles and kinds of grader. */
export const PROTOCOL = 3;

export const SANDBOXES = ["bubblewrap", "podman", "docker", "none"] as const;
export type SandboxName = (typeof SANDBOXES)[number];

export const helloSchema = z.object({
  /** Where the portal is to send its messages. Null for a runner that fetches them by long polling. */
  url: webUrlSchema.max(500).nullable(),
  /** How many attempts it runs at once; 0 asks for no more work. */
  slots: z.int().min(0).max(1024),
  sandbox: z.enum(SANDBOXES),
  /** With no sandbox: why not, and what to install. */
  advice: textSchema(2000).nullable(),
  /** It is sent only work that this version can describe. */
  protocol: z.int32().positive().default(1),
  version: lineSchema(40).optional(),
  gpus: z.array(gpuSchema).max(64).default([]),
  /** Set if it gives its attempts to a cluster's scheduler. It then lists no devices of its own. */
  scheduler: schedulerSchema.nullable().default(null),
  /** The upstreams that its gateway can reach. */
  providers: z.array(providerSchema).max(64).default([]),
  /** The data sets that it can show to tasks. */
  datasets: z.array(slugSchema).max(200).default([]),
  /** It finishes what it holds, and wants no more. */
  draining: z.boolean().default(false),
  freeDiskMb: z.int32().nonnegative().optional(),
});
export type Hello = z.input<typeof helloSchema>;
