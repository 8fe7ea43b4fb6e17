import { EventEmitter } from "node:events";

/** Stops a job's processes and its clock for as long as anyone holds it. */
export class Pauses extends EventEmitter<{ change: [] }> {
  private holders = 0;
  private turn: Promise<void> = Promise.resolve();

  get paused(): boolean {
    return this.holders > 0;
  }

  /** Gives what lets go, which may be called more than once. */
  hold(): () => void {
    let held = true;
    if (++this.holders === 1) this.emit("change");
    return () => {
      const last = held && --this.holders === 0;
      held = false;
      if (last) this.emit("change");
    };
  }

  /** Resolves once the job has followed every change so far. */
  settled(): Promise<void> {
    return this.turn;
  }

  /** For the job: `apply` is given each change in turn, until the signal is aborted. It must not reject. */
  follow(apply: (paused: boolean) => Promise<void>, signal: AbortSignal): void {
    const follow = () => {
      this.turn = this.turn.then(() => (signal.aborted ? undefined : apply(this.paused)));
    };
    this.on("change", follow);
    signal.addEventListener("abort", () => this.off("change", follow));
    if (this.paused) follow();
  }
}
