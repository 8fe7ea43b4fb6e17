import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";

for (const map of ["scattered", "clustered"]) {
  const towns = JSON.parse(execFileSync("tours", ["towns", map]));
  const distance = (a, b) => Math.hypot(towns[a][0] - towns[b][0], towns[a][1] - towns[b][1]);
  const trip = [0];
  const left = [...towns.keys()].slice(1);
  while (left.length > 0) {
    const here = trip.at(-1);
    left.sort((a, b) => distance(here, a) - distance(here, b));
    trip.push(left.shift());
  }
  writeFileSync(`${map}.json`, JSON.stringify(trip));
}
