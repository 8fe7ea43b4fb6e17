#!/usr/bin/env node
import { readFileSync } from "node:fs";

const COUNT = 100;

function scatter(seed, place) {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return Array.from({ length: COUNT }, (_, town) => place(random, town).map(Math.round));
}

const MAPS = {
  scattered: scatter(20260, (random) => [1000 * random(), 1000 * random()]),
  clustered: scatter(71993, (random, town) => [
    400 * (town % 3) + 150 * random(),
    700 * (town % 2) + 150 * random(),
  ]),
};

function measure(name, towns) {
  let trip;
  try {
    trip = JSON.parse(readFileSync(`${name}.json`, "utf8"));
  } catch {
    return { name, length: "--", problem: `${name}.json is missing, or is not JSON` };
  }
  if (!Array.isArray(trip) || trip.length !== COUNT || !towns.every((_, town) => trip.includes(town)))
    return { name, length: "--", problem: "a trip must visit each town once" };
  const legs = trip.map((town, at) => {
    const [from, to] = [towns[town], towns[trip.at(at - 1)]];
    return Math.round(Math.hypot(from[0] - to[0], from[1] - to[1]));
  });
  return { name, length: legs.reduce((sum, leg) => sum + leg), legs };
}

const [verb, map] = process.argv.slice(2);
if (verb === "towns" && Object.hasOwn(MAPS, map)) {
  console.log(JSON.stringify(MAPS[map]));
} else if (verb === "report") {
  console.log(JSON.stringify({ maps: Object.entries(MAPS).map((each) => measure(...each)) }));
} else {
  console.error(`Usage: tours towns ${Object.keys(MAPS).join("|")}, or tours report`);
  process.exitCode = 2;
}
