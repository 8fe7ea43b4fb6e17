import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { findProblems } from "./checks";
import { gatherEvidence } from "./evidence";
import { Lab } from "./lab";
import { heldAttempts } from "./leftovers";
import { planFaults } from "./plan";
import { Saboteur } from "./saboteur";
import { unlessKilled, World } from "./world";

const TICK_SEC = 5;
const UNTIL_PRUNED_SEC = 11 * 60;
/** With no fault struck and no run ended for this long on the clock, what is still open never will end. */
const STUCK_SEC = 3600;

/** Keeps two runners busy through `count` faults, lets all come to rest, and checks what became of each run. */
export async function runTrial({ seed, count, tell = () => {} }) {
  const dir = realpathSync(mkdtempSync(path.join(tmpdir(), "assay-faults-")));
  const world = new World(dir);
  const lab = new Lab(world);
  let evidence;
  try {
    await world.open();
    const saboteur = new Saboteur(world, planFaults(seed, count), tell);
    await play(world, saboteur, lab);
    await world.pass(UNTIL_PRUNED_SEC);
    await play(world, saboteur, lab);
    evidence = await gatherEvidence(world, lab.runs, saboteur.struck);
  } catch (cause) {
    throw new Error(`The trial broke off. Its logs are in ${dir}.`, { cause });
  } finally {
    await world.close();
  }

  const problems = findProblems(evidence);
  if (problems.length === 0) rmSync(dir, { recursive: true });
  else writeFileSync(path.join(dir, "evidence.json"), JSON.stringify(evidence));
  return { problems, evidence, dir };
}

async function play(world, saboteur, lab) {
  const isAtRest = () =>
    saboteur.isDone && lab.open === 0 && !lab.unsure && world.runners.flatMap(heldAttempts).length === 0;
  const progress = () => saboteur.struck.length + lab.runs.length - lab.open;

  for (let stillSec = 0; !isAtRest() && stillSec < STUCK_SEC; stillSec += TICK_SEC) {
    const before = progress();
    await world.pass(TICK_SEC);
    saboteur.waited(TICK_SEC);
    await saboteur.act();
    await lab.act({ wantsMore: saboteur.hasMore }).catch(unlessKilled);
    const crashed = world.programs.find(({ crashes }) => crashes.length > 0);
    if (crashed) throw new Error(`${crashed.name} ended by itself, with ${crashed.crashes[0]}.`);
    if (progress() !== before) stillSec = 0;
  }
}
