import { threadId } from "node:worker_threads";

export default ({ input }) => (input === "die" ? process.exit(1) : { output: threadId });
