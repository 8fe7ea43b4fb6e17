import { providerOf } from "@/lib/contracts/models";
import { invalid, unmetered } from "../denial";
import { type Json, objectOf, objectsOf, stringOf } from "../json";

export function wholeField(body: Json, name: string, least: number): number | null {
  const value = body[name] ?? null;
  if (value === null || (typeof value === "number" && Number.isInteger(value) && value >= least))
    return value;
  throw invalid(`${name} must be a whole number, ${least} or more.`);
}

export function removeFields(body: Json, names: string[], removed: (what: string) => void): void {
  for (const name of names) {
    if (body[name]) removed(`the field ${name}`);
    delete body[name];
  }
}

/** Routers and xAI take these to try other models, or to search the web. */
export const ROUTING = ["models", "fallbacks", "route", "plugins", "search_parameters"];

/** With no tier given, OpenAI uses the project's, which may cost more. */
export function standardTier(body: Json, modelId: string, removed: (what: string) => void): void {
  const tier = stringOf(body.service_tier);
  if (!["", "auto", "default"].includes(tier)) removed(`the service tier ${tier}`);
  if (providerOf(modelId) === "openai") body.service_tier = "default";
  else delete body.service_tier;
}

/** Anthropic's end in the date of their version. */
const AGENT_TOOL =
  /^(function|custom|namespace|local_shell|apply_patch|computer|computer_use_preview|(bash|text_editor|memory|computer|computer_toolset|browser_toolset|wait)_\d{8})$/;

/** The provider runs any other tool itself, bills for it, and may reach the network with it. */
export function agentRuns(tool: Json): boolean {
  const type = tool.type ?? "custom";
  if (type === "tool_search") return tool.execution === "client";
  if (type === "shell") return (objectOf(tool.environment).type ?? "local") === "local";
  return AGENT_TOOL.test(stringOf(type)) && objectsOf(tool.tools).every(agentRuns);
}

/** Tells whether there were any. */
export function removeHostedTools(holder: Json, removed: (what: string) => void): boolean {
  const tools = objectsOf(holder.tools);
  const hosted = tools
    .filter((tool) => !agentRuns(tool))
    .map((tool) => `the hosted tool ${stringOf(tool.type)}`);
  if (hosted.length === 0) return false;
  // A call made only to search would be answered from memory, as if it had searched.
  if (hosted.length === tools.length) throw unmetered(hosted[0]!.slice(0, 100));
  hosted.forEach((what) => removed(what));
  holder.tools = tools.filter(agentRuns);
  return true;
}
