// What someone who has installed the package might write.
import { ApiError, createApi, type Output } from "assay-portal";

declare const process: { argv: string[] };
const api = createApi({ url: process.argv[2] });

const board: Output<"GET /benchmarks/{slug}/leaderboard"> = await api("GET /benchmarks/{slug}/leaderboard", {
  params: { slug: "starter" },
  query: { stat: "mean" },
});
const refusal = await api("GET /benchmarks/{slug}", { params: { slug: "nowhere" } }).catch(
  (error: unknown) => error instanceof ApiError && [error.status, error.code],
);
console.log(JSON.stringify({ stat: board.stat, refusal }));

export async function neverCalled() {
  // @ts-expect-error There is no such route.
  await api("GET /boards", {});
  // @ts-expect-error The parameter is `slug`.
  await api("GET /benchmarks/{slug}", { params: { id: "starter" } });
  // @ts-expect-error There is no such method of resampling.
  await api("GET /benchmarks/{slug}/leaderboard", { params: { slug: "a" }, query: { interval: "wide" } });
  // @ts-expect-error A score may be null.
  board.entries[0].score.toFixed(3);
}
