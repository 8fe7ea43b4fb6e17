import pLimit from "p-limit";
import { Outages } from "./outages";
import { sharedTurns } from "./shared-turns";

/** Of PostgreSQL's ten connections. With all taken by a burst, each of a page's queries would queue behind the whole of it. */
const EVENTS_AT_ONCE = 6;

/** How one portal's work takes turns at the database, and the outages that it has met there. */
export const createFlow = () => ({
  events: pLimit(EVENTS_AT_ONCE),
  dispatches: sharedTurns<void>(),
  outages: new Outages(),
});

export type Flow = ReturnType<typeof createFlow>;
