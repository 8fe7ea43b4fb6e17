import { isInteractive, notice } from "./output";

/** Often on a terminal, and seldom in a log. Work that ends sooner says nothing. */
const paceMs = () => (isInteractive() ? 2000 : 30_000);

/** For work that can count its steps: gives a `notice` that drops all but a line now and then. */
export function pacedNotice(): (text: string) => void {
  let last = performance.now();
  return (text) => {
    if (performance.now() - last < paceMs()) return;
    last = performance.now();
    notice(text);
  };
}

/** For work that cannot: says now and then what is being waited for, and for how long. */
export async function stillWorking<Result>(doing: string, work: Promise<Result>): Promise<Result> {
  const start = performance.now();
  const seconds = () => Math.round((performance.now() - start) / 1000);
  const timer = setInterval(() => notice(`${doing}: ${seconds()} s so far.`), paceMs());
  try {
    return await work;
  } finally {
    clearInterval(timer);
  }
}
