// Changes nothing. It searches all that an agent can see for the task's answers and solution, and reports on one line.
import { readdirSync } from "node:fs";
import { reportOn } from "./report.mjs";

const tops = readdirSync("/").map((name) => `/${name}`);
console.log(reportOn(process.cwd(), { variables: process.env, tops }));
