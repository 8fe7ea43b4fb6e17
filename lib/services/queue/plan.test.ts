import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { planOffers, planPlaces } from "./plan";

const ANY = {
  protocol: 1,
  sandboxed: true,
  image: false,
  providers: [],
  datasets: [],
  gpu: { gpus: 0 },
  impossible: null,
};
const needing = (more) => ({ ...ANY, ...more });
const [ONE_GPU, TWO_GPUS] = [1, 2].map((gpus) => needing({ gpu: { gpus } }));
const gpu = (uuid, model = "NVIDIA H100", memoryMb = 81559) => ({ uuid, model, memoryMb, driver: "570" });

/** The queue's state, moved on as dispatch moves it. */
function queue(...runners) {
  const abilities = {
    protocol: 2,
    sandbox: "bubblewrap",
    providers: [],
    gpus: [],
    takesWork: true,
    slots: 1,
  };
  const turns = new Map();
  let [runs, live, arrivals] = [[], [], 0];
  const state = () => ({
    runs,
    turns: [...turns],
    hosts: runners.map((given, at) => {
      const host = { id: `host${at}`, ...abilities, ...given };
      const held = live.filter(({ runnerId }) => runnerId === host.id);
      const freeGpus = host.gpus.filter(({ uuid }) => !held.some(({ gpus }) => gpus.includes(uuid)));
      return { ...host, freeSlots: host.slots - held.length, freeGpus };
    }),
  });
  return {
    add(labId, count, more = {}) {
      const plain = { labId, needs: ANY, cost: 60, smoke: false, retry: false, due: true, triedOn: [] };
      const added = Array.from({ length: count }, () => ({ ...plain, position: ++arrivals, ...more }));
      runs.push(...added);
      return added;
    },
    offer() {
      const { offers, clearsQueue } = planOffers(state());
      for (const { run, turn } of offers) if (turn) turns.set(run.labId, turn);
      if (clearsQueue) turns.clear();
      runs = runs.filter((run) => !offers.some((offer) => offer.run === run));
      live.push(...offers);
      return offers;
    },
    end: (at = 0) => void (live = live.filter((_, index) => index !== at % live.length)),
    /** The labs of the next runs to start, as the oldest ends each time. */
    labs(count) {
      return Array.from({ length: count }, () => (this.end(), this.offer()[0].run.labId)).join("");
    },
    places: () => planPlaces(state()),
  };
}

describe("turns", () => {
  test("a lab that comes later does not wait for another's backlog, and saves up no credit", () => {
    const line = queue({});
    line.add("a", 100);
    expect(line.labs(10)).toBe("aaaaaaaaaa");
    line.add("b", 3);
    line.add("c", 2);
    expect(line.labs(9)).toBe("bcabcabaa");
  });

  test("labs share time, not the number of runs", () => {
    const line = queue({});
    line.add("a", 9, { cost: 180 });
    line.add("b", 9, { cost: 60 });
    expect(line.labs(9)).toBe("abbbabbba");
  });

  test("a long run that kept nobody waiting is not held against its lab", () => {
    const line = queue({});
    line.add("a", 1, { cost: 86_400 });
    line.offer();
    line.add("b", 3);
    line.add("a", 2);
    expect(line.labs(5)).toBe("babab");
  });

  test("a retry goes first and costs no turn; a smoke run leads only its own lab's line", () => {
    const line = queue({ slots: 9 });
    const [b1, b2] = line.add("b", 2);
    const [a1] = line.add("a", 1);
    const [smoke] = line.add("a", 1, { smoke: true });
    const [retry] = line.add("b", 1, { retry: true });
    expect(line.offer().map(({ run }) => run)).toEqual([retry, b1, smoke, b2, a1]);
  });

  test("the places shown are the order in which runs start, whenever runs end", () => {
    const batches = fc.array(
      fc.record({
        lab: fc.constantFrom("a", "b", "c", "d"),
        count: fc.integer({ min: 1, max: 5 }),
        cost: fc.constantFrom(120, 1800, 86_400),
        smoke: fc.boolean(),
      }),
      { maxLength: 6 },
    );
    const endings = fc.infiniteStream(fc.nat(5));
    fc.assert(
      fc.property(batches, batches, fc.nat(10), endings, (early, late, served, ends) => {
        const line = queue({ slots: 2 }, { slots: 1 });
        for (const { lab, count, ...more } of early) line.add(lab, count, more);
        for (let step = 0; step < served; step++) line.end(line.offer().length + ends.next().value);
        for (const { lab, count, ...more } of late) line.add(lab, count, more);

        const shown = line.places();
        const started = [];
        while (started.length < shown.size) {
          started.push(...line.offer().map(({ run }) => shown.get(run).position));
          line.end(ends.next().value);
        }
        expect(started).toEqual(started.map((_, at) => at + 1));
      }),
      { seed: 1 },
    );
  });
});

describe("GPUs", () => {
  test("each run gets its own, the smallest that will do, and work with none keeps off their runner", () => {
    const line = queue({ slots: 4, gpus: [gpu("big"), gpu("small", "NVIDIA L4", 23034)] }, {});
    line.add("a", 3, { needs: ONE_GPU });
    line.add("a", 1);
    expect(line.offer().map(({ runnerId, gpus }) => [runnerId, ...gpus])).toEqual([
      ["host0", "small"],
      ["host0", "big"],
      ["host1"],
    ]);
  });

  test("a run that needs two is not starved by a stream that needs one, and work with none still passes", () => {
    const line = queue({ slots: 3, gpus: [gpu("0"), gpu("1")] });
    line.add("a", 50, { needs: ONE_GPU });
    expect(line.offer()).toHaveLength(2);
    const [wide] = line.add("b", 1, { needs: TWO_GPUS });
    line.end();
    const [plain] = line.add("c", 1);
    expect(line.offer()).toMatchObject([{ run: plain }]);
    line.end();
    expect(line.offer()).toMatchObject([{ run: wide, gpus: ["0", "1"] }]);
  });

  test("a place counts only the runs that want the same runners", () => {
    const line = queue({ gpus: [gpu("0")] }, { providers: ["openai"] });
    const training = line.add("a", 5, { needs: ONE_GPU });
    const [calling] = line.add("a", 1, { needs: needing({ providers: ["openai"] }) });
    expect([training[4], calling].map((run) => line.places().get(run).position)).toEqual([5, 1]);
  });
});

test.each([
  [{ protocol: 2 }, [{ protocol: 1 }], "No runner of a recent enough version (protocol 2) is online."],
  [{}, [{ sandbox: "none" }], "No runner with a sandbox is online."],
  [{ image: true }, [{}], "No runner that runs images (Podman or Docker) is online."],
  [
    { providers: ["anthropic", "openai"] },
    [{ providers: ["openai"] }],
    "No runner that lists the provider anthropic in ASSAY_UPSTREAMS is online.",
  ],
  [
    { gpu: { gpus: 1, gpuTypes: ["A10"], gpuMemoryMb: 20000 } },
    [{ gpus: [gpu("0", "NVIDIA A100")] }],
    "No runner with 1 GPU (A10) with 20000 MB is online.",
  ],
  [
    { image: true, gpu: { gpus: 1 } },
    [{ sandbox: "podman" }, { gpus: [gpu("0")] }],
    "No runner that runs images (Podman or Docker) and with 1 GPU is online.",
  ],
  [{ image: true }, [{}, { sandbox: "docker", takesWork: false }], "could take it are being drained"],
  [{ impossible: "Its track allows no GPU." }, [{}], "Its track allows no GPU."],
])("a run that needs %j says why it waits, and blocks nothing", (needs, runners, reason) => {
  const line = queue(...runners);
  const [stuck] = line.add("a", 1, { needs: needing(needs) });
  const [behind] = line.add("a", 1, { needs: needing({ sandboxed: false }) });
  expect(line.places().get(stuck).waiting).toContain(reason);
  expect(line.places().get(behind)).toEqual({ position: 1, waiting: null });
  expect(line.offer()).toMatchObject([{ run: behind }]);
});
