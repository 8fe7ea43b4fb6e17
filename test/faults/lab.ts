import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { NO_CHANCE } from "@/runner/attempt/agent";
import { AGENTS, filesOf } from "./agents";

/** One for each slot of the two runners. */
const OPEN_RUNS = 4;

/** To release it would give it no more money. */
export const isHeldForGood = ({ status, detail }) =>
  status === "infrastructure" && detail.endsWith(NO_CHANCE);

/** The people: a lab that keeps the runners busy, and a maintainer who releases what is held. */
export class Lab {
  /** As the portal acknowledged them: the `id`, the `seed` and the `agent` of each. */
  runs = [];
  open = 0;
  /** It has sent a submission, and does not know what became of it. */
  unsure = false;

  constructor(world) {
    this.world = world;
  }

  /** Rejects with `Killed` if the portal goes down meanwhile, and can then be called again. */
  async act({ wantsMore }) {
    const { world } = this;
    const unended = await world.sql("select * from runs where status not in ('graded', 'failed')");
    const open = unended.filter((run) => !isHeldForGood(run));
    this.open = open.length;
    for (const { id, status } of open)
      if (status === "infrastructure") await world.asMaintainer("POST", `/runs/${id}/release`);
    if (this.unsure || (wantsMore && this.open < OPEN_RUNS)) await this.#submit();
  }

  async #submit() {
    const { world, runs } = this;
    const agent = AGENTS[runs.length % AGENTS.length];
    this.unsure = true;
    try {
      const submission = await world.asLab("POST", `/submissions?benchmark=bench&track=${agent.track}`, {
        body: tarGz(filesOf(agent, world.clockFile)),
        headers: { "idempotency-key": `submission-${runs.length}` },
      });
      const [{ id, seed }] = submission.runs;
      runs.push({ id, seed, agent });
      this.open++;
      this.unsure = false;
    } catch (error) {
      if (error.status !== 429) throw error;
    }
  }
}
