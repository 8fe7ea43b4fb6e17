export const settings = {
  /** A longer context costs more at each step, so it is handed over by this size even where the model holds more. */
  contextTokens: 150_000,
  /** The share of the context that may fill before the hand-over. The rest is room for one step and the notes. */
  handOverAt: 0.7,
  replyTokens: 16_000,
  /** A tool's output loses its middle beyond this. */
  outputChars: 12_000,
  /** How long a command is waited for, unless the model says otherwise. */
  waitSec: 120,
  /** With this share of the time or the money left, the model is told to wrap up. */
  wrapUpAt: 0.1,
  /** The run ends after this many replies in a row that call no tool. */
  idleReplies: 5,
};
