// Runs a command beside a throwaway PostgreSQL server, whose address is in ASSAY_TEST_DATABASE_URL.
import { startPostgres } from "./postgres.mjs";
import { fail, run } from "./steps.mjs";

process.on("SIGINT", () => {});
const server = await startPostgres().catch((error) => fail(error.message));
process.on("exit", server.remove);

const [program, ...args] = process.argv.slice(2);
run(program, args, { stdio: "inherit", env: { ...process.env, ASSAY_TEST_DATABASE_URL: server.url } });
