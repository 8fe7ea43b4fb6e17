import { EventEmitter } from "node:events";

/** Stops a job's processes and its clock for as long as anyone holds it. */
export class Pauses extends EventEmitter<{ change: [] }> {
  private holders = 0;

  get paused(): boolean {
    return this.holders > 0;
  }

  /** Gives what lets go, which may be called more than once. */
  hold(): () => void {
    let held = true;
    if (++this.holders === 1) this.emit("change");
    return () => {
      if (held && --this.holders === 0) this.emit("change");
      held = false;
    };
  }
}
