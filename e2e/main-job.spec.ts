import { test } from "./support/fixtures";
import { doMainJob } from "./support/main-job";

test("a lab signs in, submits an agent, watches it run and finds it on the board", ({
  page,
  other,
  sandboxed,
}) => doMainJob({ page, other, portal: sandboxed }));
