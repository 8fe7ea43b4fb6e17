/** A short run with the same seed, unless FUZZ_TIMES asks for a longer one or FUZZ_SEED for another. */
export const fuzzing = (runs) => ({
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: Math.ceil(runs * Number(process.env.FUZZ_TIMES ?? 1)),
});
