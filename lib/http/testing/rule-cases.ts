import { randomUUID } from "node:crypto";
import { ok } from "@/lib/services/testing/caller";
import { ANYONE, maintainers } from "./statuses";

const TRACKS = "/benchmarks/bench/tracks";
const newTrack = () => ({ slug: randomUUID(), name: "Elsewhere", budget: {} });

async function spareTrack({ callers }) {
  const track = newTrack();
  await ok(callers.maintainer.post(TRACKS, track));
  return `${TRACKS}/${track.slug}`;
}

export const ruleCases = [
  ["getRules", () => ["/benchmarks/bench/rules"], ANYONE],
  ["changeRules", () => ["/benchmarks/bench/rules", { json: { entriesPerLab: 1000 } }], maintainers()],
  ["addTrack", () => [TRACKS, { json: newTrack() }], maintainers(201)],
  ["changeTrack", async (scene) => [await spareTrack(scene), { json: { closed: true } }], maintainers()],
  ["removeTrack", async (scene) => [await spareTrack(scene)], maintainers()],
];
