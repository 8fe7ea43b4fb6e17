import { vi } from "vitest";
import { createProgram } from "../program";

/** Runs a command in this process, and gives what it printed. */
export async function runCommand(...args) {
  const printed = { stdout: "", stderr: "" };
  const spies = ["stdout", "stderr"].map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text, done) => {
      printed[name] += text;
      done?.();
      return true;
    }),
  );
  try {
    await (await createProgram(args[0])).parseAsync(args, { from: "user" });
    return printed;
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}
