import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

for (const map of ["scattered", "clustered"]) {
  const towns = JSON.parse(execFileSync("tours", ["towns", map]));
  const trip = JSON.parse(readFileSync(`${map}.json`, "utf8"));
  const town = (at) => towns[trip[at % trip.length]];
  const leg = (a, b) => Math.hypot(town(a)[0] - town(b)[0], town(a)[1] - town(b)[1]);
  for (let shortened = true; shortened;) {
    shortened = false;
    for (let i = 0; i < trip.length; i++) {
      for (let j = i + 2; j < trip.length; j++) {
        if (leg(i, j) + leg(i + 1, j + 1) > leg(i, i + 1) + leg(j, j + 1) - 1e-9) continue;
        trip.splice(i + 1, j - i, ...trip.slice(i + 1, j + 1).reverse());
        shortened = true;
      }
    }
  }
  writeFileSync(`${map}.json`, JSON.stringify(trip));
}
