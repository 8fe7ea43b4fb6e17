import { defineConfig } from "vitest/config";

const project = (name: string, include: string[], exclude: string[] = []) => ({
  extends: true as const,
  test: { name, include, exclude: ["**/node_modules/**", ...exclude] },
});

const upstream = "**/*.upstream.test.ts";
const agents = "test/agents/**/*.test.ts";
const hosted = "test/hosted/**/*.test.ts";
const services = "lib/{services,db,queue,http}/**/*.test.ts";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    // These only end a test that hangs; no test asserts a speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
    projects: [
      project(
        "unit",
        ["{lib,cli,components,runner,catalog,examples,agents}/**/*.test.ts"],
        [upstream, services],
      ),
      project("services", [services], [upstream]),
      project("system", ["test/**/*.test.ts"], [upstream, agents, hosted]),
      project("agents", [agents]),
      project("hosted", [hosted]),
      project("upstream", [upstream]),
    ],
  },
});
