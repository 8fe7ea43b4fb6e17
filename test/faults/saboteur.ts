/** How many faults may be waiting for their events, or in force, together. */
const AT_ONCE = 2;
/** A fault whose event has not come in this long takes the next event of an attempt instead. */
const PATIENCE_SEC = 180;

const isRoutine = (event) => event === "hello" || event === "poll";

/** Carries out a plan of faults, each at its event. */
export class Saboteur {
  /** Each as it was planned, with the `runner` and the `event` that it met, and `at` what time. */
  struck = [];
  #armed = [];
  #outages = [];

  constructor(world, plan, tell) {
    this.world = world;
    this.waiting = [...plan];
    this.tell = tell;
    world.reach = (...point) => this.#reach(...point);
  }

  get hasMore() {
    return this.waiting.length + this.#armed.length > 0;
  }

  get isDone() {
    return !this.hasMore && this.#outages.length === 0;
  }

  /** Between two ticks: ends the outages that are over, and lays the next traps. */
  async act() {
    const { world } = this;
    for (const outage of [...this.#outages]) {
      const { at, outageSec, leapSec, begun, victim, link } = outage;
      await begun;
      if (world.now < at + outageSec * 1000) continue;
      // A leap would make a long outage of a short one.
      if (leapSec > 0 && this.#outages.some((other) => other.leapSec === 0)) continue;
      if (leapSec > 0) await world.pass(leapSec);
      this.#outages.splice(this.#outages.indexOf(outage), 1);
      link?.mend(outage);
      await victim?.start(world.now);
    }
    while (this.waiting.length > 0 && this.#armed.length + this.#outages.length < AT_ONCE)
      this.#armed.push({ ...this.waiting.shift(), waitedSec: 0 });
  }

  waited(seconds) {
    if (this.world.portal.up) for (const fault of this.#armed) fault.waitedSec += seconds;
  }

  /** A model call has only the one moment: the provider has it. */
  #reach(runner, event, moment) {
    const victimOf = ({ kind }) => ({ "kill portal": this.world.portal, "kill runner": runner })[kind];
    const isDue = (fault) =>
      (fault.event === event || (moment && fault.waitedSec > PATIENCE_SEC && !isRoutine(event))) &&
      (!moment || fault.moment === moment) &&
      this.#canStrike(victimOf(fault));
    const fault = this.#armed.find(isDue);
    if (!fault) return undefined;
    this.#armed.splice(this.#armed.indexOf(fault), 1);

    const victim = victimOf(fault);
    const outage = { ...fault, event, runner: runner.name, at: this.world.now, victim };
    if (!victim) outage.link = runner.link;
    const begin = () => (victim ? victim.kill() : runner.link.faults.add(outage));
    outage.begun =
      moment === "handling" ? new Promise((wake) => setTimeout(wake, fault.delayMs)).then(begin) : begin();
    this.#outages.push(outage);
    this.struck.push(outage);
    this.tell(
      `${this.struck.length}. ${fault.kind} (${fault.length}): ${runner.name}, ${event}, ${moment ?? "served"}`,
    );
    return outage;
  }

  #canStrike(victim) {
    return !victim || (victim.up && !this.#outages.some((outage) => outage.victim === victim));
  }
}
