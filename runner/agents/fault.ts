/** The agent cannot be made ready, and trying again would not help. Any other error is our fault. */
export class AgentFault extends Error {
  override readonly name = "AgentFault";
}
