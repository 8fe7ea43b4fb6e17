import { readBudget } from "./budget.mjs";
import { handOver } from "./hand-over.mjs";
import { describeJobs, stopAllJobs } from "./jobs.mjs";
import { ask } from "./model.mjs";
import { HAND_OVER, SYSTEM, USE_A_TOOL } from "./prompts.mjs";
import { settings } from "./settings.mjs";
import { loadState, saveState } from "./state.mjs";
import { tools, useTool } from "./tools.mjs";

/** A little low for prose, so that a guess at a text's tokens is rarely short. */
const CHARS_A_TOKEN = 3;

if (!process.env.ASSAY_STATUS_URL) {
  console.error('This agent needs a model. Name one in agent.toml, such as models = ["openai/gpt-6.1-sol"].');
  process.exit(1);
}
process.chdir(process.env.ASSAY_WORKSPACE);

let state = loadState();
let idleReplies = 0;
let finished = false;

async function step() {
  const budget = await readBudget();
  const room = Math.min(state.contextTokens, budget.maxInputTokens);
  const tokens = state.tokens + JSON.stringify(state.next).length / CHARS_A_TOKEN;
  // A context's first step is always taken, or a long task would be handed over for ever.
  const isFull = state.turns.length > 0 && tokens > settings.handOverAt * room;

  const text = [state.next.text, ...describeJobs(), budget.line, isFull && HAND_OVER]
    .filter(Boolean)
    .join("\n");
  const turns = [...state.turns, { role: "user", results: state.next.results, text }];
  const maxTokens = Math.min(settings.replyTokens, budget.maxOutputTokens, Math.floor(room / 5));
  console.log(`\n${budget.line}`);

  let reply;
  try {
    reply = await ask({ system: SYSTEM, turns, tools, mayUseTools: !isFull, maxTokens });
  } catch (error) {
    if (!error.contextIsFull || state.turns.length === 0) throw error;
    // The model holds less than was thought, so later hand-overs come sooner.
    state = handOver(state, "", Math.floor(Math.min(room, tokens)));
    return;
  }
  if (isFull) {
    state = handOver(state, reply.turn.text, state.contextTokens);
    return;
  }

  const { turn } = reply;
  const next = { results: [], text: turn.calls.length > 0 ? "" : USE_A_TOOL };
  state = { ...state, tokens: reply.tokens, turns: [...turns, turn], next };
  idleReplies = turn.calls.length > 0 ? 0 : idleReplies + 1;
  if (turn.text) console.log(turn.text);
  await useTools(turn.calls, Math.min(settings.outputChars, Math.floor(room / 4)));
}

async function useTools(calls, outputChars) {
  for (const call of calls) {
    saveState(state);
    console.log(`> ${call.name} ${JSON.stringify(call.input ?? null).slice(0, 500)}`);
    const { secondsLeft } = await readBudget();
    const output = await useTool(call, { secondsLeft, outputChars, finish: () => (finished = true) });
    console.log(output.length > 1000 ? `…${output.slice(-1000)}` : output);
    state.next.results.push({ id: call.id, output });
  }
}

try {
  while (!finished && idleReplies < settings.idleReplies) {
    await step();
    saveState(state);
  }
  if (!finished) console.log(`\nStopping: the model called no tool in ${idleReplies} replies.`);
} catch (error) {
  console.error(error.outOfMoney ? "\nStopping: the budget cannot pay for another step." : error.message);
  if (!error.outOfMoney) process.exitCode = 1;
} finally {
  stopAllJobs();
}
