import { defineConfig } from "vitest/config";

const project = (name: string, include: string[], exclude: string[] = [], isolate = true) => ({
  extends: true as const,
  test: {
    ...{ name, include, isolate, exclude: ["**/node_modules/**", ...exclude] },
    // Only the service tests move to PostgreSQL, so that the others always cover the embedded database.
    env: Object.fromEntries(name === "services" ? [] : [["ASSAY_TEST_DATABASE_URL", ""] as const]),
  },
});

/** These files take turns in one process, which then loads the code and compiles PGlite once. */
const sharing = (name: string, include: string[], exclude: string[] = []) =>
  project(name, include, exclude, false);

const upstream = "**/*.upstream.test.ts";
const agents = "test/agents/**/*.test.ts";
const hosted = "test/hosted/**/*.test.ts";
const cluster = "test/cluster/**/*.test.ts";
const install = "test/install/**/*.test.ts";
const peers = "test/peers/**/*.test.ts";
const services = [
  "lib/{services,db,queue,http}/**/*.test.ts",
  "examples/benchmarks/*.test.ts",
  "cli/task/send.test.ts",
];
const mocking = "runner/agents/prepare.test.ts";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    // These only end a test that hangs; no test asserts a speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
    tags: [{ name: "long", description: "Left out of `npm test`, unless it is given --all." }],
    projects: [
      sharing("unit", ["{lib,cli,components,catalog,examples,agents}/**/*.test.ts"], [upstream, ...services]),
      sharing("unit-runner", ["runner/**/*.test.ts"], [upstream, mocking]),
      project("unit-runner-mocking", [mocking]),
      sharing("services", services, [upstream]),
      project("system", ["test/**/*.test.ts"], [upstream, agents, hosted, cluster, install, peers]),
      project("agents", [agents]),
      project("hosted", [hosted]),
      project("cluster", [cluster]),
      project("install", [install]),
      project("peers", [peers]),
      sharing("upstream", [upstream]),
    ],
  },
});
