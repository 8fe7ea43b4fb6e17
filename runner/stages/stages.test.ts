import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { stagesSchema } from "@/lib/contracts/graders/review";
import { available } from "../testing/available";
import { HurriedClock } from "../testing/clock";
import { Rig } from "../testing/rig";
import { WAIT } from "../testing/run";
import { StagePlan, reopened } from "./plan";

const review = { criteria: "Is it any good?", pass: 8, timeout_sec: 100 };
const STAGES = [
  { slug: "think", title: "Think", instruction: "Have an idea.", leaves: ["idea"], share: 1 },
  { slug: "write", title: "Write", instruction: "Write it up.", share: 3 },
].map((stage) => ({ ...stage, revisions: 2, self_review: review }));

const label = (turn) => turn && `${turn.stage} ${turn.step} ${turn.round}`;

describe("the plan", () => {
  const plan = new StagePlan(stagesSchema.parse(STAGES), 1000);
  const after = (turn, atSec = 10) => plan.after({ ...plan.first(0), ...turn }, atSec);

  test.each([
    [{}, "think self-review 1"],
    [{ missing: ["idea"] }, "think work 2"],
    [{ step: "self-review", score: 7.9 }, "think work 2"],
    [{ step: "self-review", score: 0 }, "think work 2"],
    [{ step: "self-review", score: 8 }, "write work 1"],
    [{ step: "self-review", score: null }, "write work 1"],
    [{ round: 3 }, "write work 1"],
    [{ round: 3, missing: ["idea"] }, "write work 1"],
    [{ stage: "write", step: "self-review", score: 9 }, null],
  ])("after %j comes %s", (turn, next) => expect(label(after(turn))).toBe(next));

  test("later stages keep their share, and get what earlier ones leave", () => {
    expect(plan.untilSec(plan.first(0))).toBe(250);
    expect(label(after({ missing: ["idea"] }, 245))).toBe("write work 1");
    expect(plan.untilSec(after({ round: 3 }, 10))).toBe(1000);
    expect([10, 150].map((atSec) => plan.untilSec(after({}, atSec)))).toEqual([110, 200]);
  });

  test("an extension takes up the last piece of work, and not its review", () => {
    const work = { ...plan.first(5), toSec: 9, ended: "finished" };
    expect(reopened([work, after(work)])).toEqual([plan.first(5)]);
  });

  test.each([
    [[STAGES[0], STAGES[0]], "has a slug twice"],
    [[{ ...STAGES[0], leaves: ["../key"] }], "must be a path inside the workspace"],
    [[{ ...STAGES[0], leaves: ["/etc"] }], "must be a path inside the workspace"],
  ])("bad stages are refused", (stages, why) => {
    expect(stagesSchema.safeParse(stages).error.message).toContain(why);
  });
});

describe.runIf(available("bubblewrap"))("a staged run", () => {
  let rig;
  beforeEach(async () => {
    rig = await Rig.create({ ASSAY_GPUS: "none", ASSAY_CHECKPOINT_SEC: "86400" });
  });
  afterEach(() => rig.close());

  const start = () => rig.start({ clock: new HurriedClock() });
  const turnsOf = (run) => run.all("found").at(-1).finding.turns;

  test("sends work back, goes on at its turn after a kill and in another attempt, and ends once", async () => {
    const agent = `
      echo "$ASSAY_STAGE $ASSAY_STEP resumed=$ASSAY_RESUMED holds=$(ls $ASSAY_LOGS)"; touch $ASSAY_LOGS/state; cd /app
      echo '{}' > $ASSAY_LOGS/stages.json; (echo '{}' > $ASSAY_LOGS/../stages.json) 2>/dev/null
      case "$ASSAY_STAGE $ASSAY_STEP" in
        "think work")
          if grep -q 'missing or empty: .idea' $ASSAY_INSTRUCTION; then echo first > idea/a; ln -s /bin/echo say
          elif grep -q '^> Be bolder' $ASSAY_INSTRUCTION; then echo bolder > idea/a
          else mkdir idea; touch idea/a; exit 3; fi;;
        "think self-review")
          touch idea/b 2>/dev/null && echo wrote
          [ "$ASSAY_RESUMED" ] || { rm $ASSAY_LOGS/stages.json; echo reading; sleep 600; }
          printf '\\357\\273\\277{"score": "0", "feedback": "Be bolder"}\\r\\n' > $ASSAY_LOGS/self-review.json;;
        "write work") [ "$ASSAY_RESUMED" ] || { rm $ASSAY_LOGS/stages.json; ${WAIT}; }; ./say $(cat idea/*); echo 0.9 > answer;;
        *) ln -s /app/answer $ASSAY_LOGS/self-review.json; exit 1;;
      esac`;
    const what = { agent, task: { assay: { stages: STAGES } }, limits: { timeSec: 86_400 } };
    await rig.spawn();
    const first = await (await rig.submit(what)).said("reading");
    await rig.stop("SIGKILL");
    // The runner's next life takes its clock from this.
    expect(first.all("usage").at(-1)?.usage.usedSec).toBeGreaterThanOrEqual(turnsOf(first).at(-1).fromSec);
    await start();
    await first.said("waiting");
    await rig.stop();
    await start();
    const second = await (
      await rig.resume(first, { ...what, run: first.request.run }, { cause: "fault" })
    ).ended();

    expect((first.log() + second.log()).trim().split("\n")).toEqual([
      "think work resumed= holds=",
      "think work resumed= holds=",
      "think self-review resumed= holds=",
      "reading",
      "think self-review resumed=1 holds=state",
      "think work resumed= holds=",
      "write work resumed= holds=",
      "waiting",
      "write work resumed=1 holds=state",
      "bolder",
      "write self-review resumed= holds=",
    ]);
    expect(second.outcome).toMatchObject({ status: "graded", score: 0.9, reason: "finished" });
    expect(
      [first, second].flatMap((run) => run.all("usage").filter(({ agentEnd }) => agentEnd)),
    ).toHaveLength(1);
    const turns = turnsOf(second);
    expect(turns.map((turn) => [label(turn), turn.ended, turn.missing, turn.score])).toEqual([
      ["think work 1", "crashed", ["idea"], null],
      ["think work 2", "finished", [], null],
      ["think self-review 2", "finished", [], 0],
      ["think work 3", "finished", [], null],
      ["write work 1", "finished", [], null],
      ["write self-review 1", "crashed", [], null],
    ]);
    expect(turns.slice(1).map(({ fromSec }) => fromSec)).toEqual(
      turns.slice(0, -1).map(({ toSec }) => toSec),
    );
    expect(second.all("usage").at(-1).usage.usedSec).toBe(turns.at(-1).toSec);

    const extended = await (
      await rig.resume(second, what, { from: "workspace", cause: "extension", usedSec: 100 })
    ).ended();
    expect(extended.log()).toMatch(
      /^write work resumed=1 holds=stages.json\nstate\nbolder\nwrite self-review/,
    );
  });

  test("the list of turns can be sent, whatever an agent says of its work and its lab keeps secret", async () => {
    const stages = [{ ...STAGES[0], slug: "ideation", leaves: [], revisions: 1 }];
    const verdict = JSON.stringify({ score: 9, feedback: "a\u0001\n\tb" });
    const agent = `printf %s '${verdict}' > $ASSAY_LOGS/self-review.json; echo 0.5 > /app/answer; true`;
    rig.portal.secrets = { PROJECT: "ideation", MODE: "self-review" };
    await start();
    const grant = { models: [], keys: {}, variables: ["PROJECT", "MODE"] };
    const run = await rig.run({ agent, task: { assay: { stages } }, grant });
    expect(run.outcome).toMatchObject({ status: "graded", score: 0.5 });
    expect(turnsOf(run)[1]).toMatchObject({
      stage: "ideation",
      step: "self-review",
      feedback: "a\uFFFD\n\tb",
    });
  });

  test("an agent that overruns a stage still gets the next, and the logs of all turns share the disk limit", async () => {
    const stages = [0.001, 1000, 1000, 1000].map((share, at) => ({
      slug: `s${at}`,
      title: "S",
      instruction: "Go.",
      share,
    }));
    const agent = `[ $ASSAY_STAGE = s0 ] && sleep 600; echo 0.7 > /app/answer; head -c 5000000 /dev/zero > $ASSAY_LOGS/big`;
    await start();
    const run = await rig.run({ agent, task: { assay: { stages } }, limits: { timeSec: 86_400, diskMb: 8 } });
    expect(turnsOf(run).map(({ ended }) => ended)).toEqual(["out-of-time", "finished", "stopped"]);
    expect(run.outcome).toMatchObject({ status: "graded", score: 0.7, reason: "disk-limit" });
  });
});
