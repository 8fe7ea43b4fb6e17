function tally(items, keyOf) {
  const counts = {};
  for (const key of items.map(keyOf).sort()) counts[key] = (counts[key] ?? 0) + 1;
  return counts;
}

/** What a trial went through, which shows that its checks had something to check. */
export function summarize({ runs, faults, portalStarts, endedAt }) {
  const all = (name) => runs.flatMap((run) => run[name]);
  const attempts = all("attempts");
  const attemptsOffered = (has) =>
    new Set(all("offers").flatMap((offer) => (has(offer) ? offer.attempt : []))).size;
  return {
    faults: faults.length,
    kinds: tally(faults, ({ kind }) => kind),
    outages: tally(faults, ({ length }) => length),
    events: tally(faults, ({ event }) => event),
    days: Math.floor((endedAt - portalStarts[0]) / 86_400_000),
    runs: tally(runs, ({ agent }) => agent.name),
    endings: tally(runs, ({ view }) => view.status),
    attempts: tally(attempts, ({ state }) => state),
    restartedInPlace: attempts.filter(({ restarts }) => restarts > 0).length,
    fromCheckpoint: attemptsOffered(({ resume }) => resume),
    gradedAgain: attemptsOffered(({ workspace }) => workspace),
    held: all("changes").filter(({ status }) => status === "infrastructure").length,
    repeatedEvents: all("exchanges").filter(({ reply }) => reply?.outcome === "duplicate").length,
    logChunks: all("chunks").length,
    modelCalls: all("bills").length,
    estimatedCalls: all("calls").filter(({ estimated }) => estimated).length,
  };
}
