import { vi } from "vitest";
import { createProgram } from "../program";

/** Runs a command in this process, and gives what it printed, and its `error` if it failed. */
export async function tryCommand(...args) {
  const printed = { stdout: "", stderr: "" };
  const program = await createProgram(args[0]);
  const spies = ["stdout", "stderr"].map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text, done) => {
      printed[name] += text;
      done?.();
      return true;
    }),
  );
  try {
    await program.parseAsync(args, { from: "user" });
    return printed;
  } catch (error) {
    return { ...printed, error };
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}

/** The same, for a command whose error is to be thrown. */
export async function runCommand(...args) {
  const { error, ...printed } = await tryCommand(...args);
  if (error) throw error;
  return printed;
}
