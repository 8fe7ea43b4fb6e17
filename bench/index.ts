const PARTS: Record<string, () => Promise<unknown>> = {
  "first-board": () => import("./first-board"),
  "board-page": () => import("./board-page"),
  score: () => import("./score"),
  start: () => import("./start"),
  gateway: () => import("./gateway"),
  logs: () => import("./logs"),
  scrub: () => import("./scrub"),
  trajectory: () => import("./trajectory"),
  workspace: () => import("./workspace"),
  rubric: () => import("./rubric"),
  detectors: () => import("./detectors"),
  statistics: () => import("./statistics"),
  scale: () => import("./scale"),
};

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(PARTS)) {
  const part = PARTS[name];
  if (!part)
    throw new Error(`There is no benchmark "${name}". Choose from: ${Object.keys(PARTS).join(", ")}.`);
  await part();
}

export {};
