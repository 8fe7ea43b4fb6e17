import { dispatch } from "../../attempts/dispatch";
import { expireLeases } from "../../attempts/leases";
import { ok } from "../../testing/caller";
import { addBenchmark, agentArchive, TRACK } from "../../testing/fixtures";
import { scriptedRunner } from "../../testing/scripted-runner";

export const KEY = "sk-test-Qm7xLp9Zr2Tv8Wc4Yd6Hn1";
export const TOKEN = "hf_Jb3Ks5Mv7Px9Rt2Vw4Yz6";
export const USD = 1e9;
export const PRICE = { input: 2, output: 10, maxInputTokens: 1000, maxOutputTokens: 100 };
export const AGENT = { model: "openai/test", secrets: ["OPENAI_API_KEY"] };

export const setSecret = (who, name, value, lab = "a") => who.put(`/labs/${lab}/secrets/${name}`, { value });

/** For tests of an agent that spends its lab's key. */
export function paidRuns(portal) {
  const setPrice = (id, price) => portal.maintainer.put("/prices", { id, price });

  /** Lab A with two secrets, a priced model, and a track with $10 a run. */
  async function scene(track = {}, ...tracks) {
    await addBenchmark(portal.ctx, {
      ...{ runs_per_task: 1, default_stat: "mean" },
      tracks: [{ ...TRACK, budget_usd: 10, ...track }, ...tracks],
    });
    const lab = await portal.lab("a");
    await ok(setSecret(lab, "OPENAI_API_KEY", `${KEY}\r\n`));
    await ok(setSecret(lab, "HF_TOKEN", TOKEN));
    await ok(setPrice("openai/test", PRICE));
    const submit = (manifest = AGENT, query = {}) =>
      lab.submit(agentArchive("probe", "true", manifest), query);
    return { lab, submit };
  }

  async function newRunner(name = "scripted", slots = 100) {
    const runner = await scriptedRunner(portal, { name, slots: 0 });
    const hello = () => ok(runner.hello({ slots, protocol: 2, providers: ["openai", "local"] }));
    await hello();
    const ask = ({ attempt }, body) =>
      runner.request("POST", `/runner/attempts/${attempt}/allowance`, JSON.stringify(body));
    return {
      ...runner,
      secretsFor: ({ attempt }) => runner.request("GET", `/runner/attempts/${attempt}/secrets`),
      want: (request, usd) => ask(request, { wantNanoUsd: usd * USD }),
      settle: (request, usd) => ask(request, { wantNanoUsd: 0, spentNanoUsd: usd * USD }),
      report: (request, calls, more = {}) =>
        runner.send("run.usage", request, {
          usage: { cpuSec: 1, peakMemoryMb: 1, diskMb: 1, ...more },
          calls,
        }),
      /** Its attempt is lost, and the run comes back to it. */
      async fallSilent() {
        portal.pass(portal.ctx.policy.leaseSec + 1);
        await expireLeases(portal.ctx);
        await hello();
        await dispatch(portal.ctx);
      },
    };
  }

  const boardEntry = async (track = "small") =>
    (await portal.visitor.read(`/benchmarks/bench/leaderboard?track=${track}`)).entries[0];

  return { setPrice, scene, newRunner, boardEntry };
}
