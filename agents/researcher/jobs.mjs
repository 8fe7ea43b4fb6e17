// Every command is a job. One that outlasts its wait goes on in the background.
import { spawn } from "node:child_process";
import { closeSync, existsSync, fstatSync, mkdtempSync, openSync, readSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

const SHELL = existsSync("/bin/bash") ? "/bin/bash" : "/bin/sh";
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const folder = mkdtempSync(path.join(tmpdir(), "jobs-"));
/** Those whose end the model has not yet read. */
const jobs = new Map();
let started = 0;

export function startJob(command) {
  const id = ++started;
  const file = path.join(folder, `${id}.log`);
  // A file and not a pipe, so that a process left behind with `&` holds nothing up.
  const output = openSync(file, "a+");
  const child = spawn(SHELL, ["-c", command], { stdio: ["ignore", output, output], detached: true });
  const job = { id, command, file, output, child, read: 0, end: null };
  job.ended = new Promise((resolve) => {
    child.on("error", (error) => resolve(`could not start: ${error.message}`));
    child.on("exit", (code, signal) => resolve(signal ? `was ended by ${signal}` : `exited with ${code}`));
  }).then((end) => (job.end = end));
  jobs.set(id, job);
  return job;
}

export function findJob(id) {
  if (!jobs.has(id)) throw new Error(`There is no job ${id}, or its end has been reported.`);
  return jobs.get(id);
}

export function stopJob({ child }) {
  try {
    process.kill(-child.pid, "SIGKILL");
  } catch {
    // It has ended already.
  }
}

export const stopAllJobs = () => jobs.forEach(stopJob);

/** Waits for the job to end, or for that long, and gives what it has printed since the last look. */
export async function watchJob(job, waitSec, maxChars) {
  let timer;
  const waited = new Promise((resolve) => {
    timer = setTimeout(resolve, Math.min(waitSec * 1000, LONGEST_TIMER_MS));
  });
  await Promise.race([job.ended, waited]);
  clearTimeout(timer);

  const output = newOutput(job, maxChars);
  if (!job.end)
    return `${output}\n[Job ${job.id} is still running. Follow it with the job tool.]`.trimStart();
  jobs.delete(job.id);
  closeSync(job.output);
  if (!job.wasCut) rmSync(job.file, { force: true });
  return `${output}\n[Job ${job.id} ${job.end}.]`.trimStart();
}

function newOutput(job, maxChars) {
  const from = job.read;
  const to = fstatSync(job.output).size;
  job.read = to;
  const part = (start, length) => {
    const buffer = Buffer.alloc(Math.max(0, length));
    return buffer.toString("utf8", 0, readSync(job.output, buffer, 0, buffer.length, start));
  };
  if (to - from <= maxChars) return part(from, to - from).trimEnd();
  job.wasCut = true;
  const half = Math.floor(maxChars / 2);
  const note = `[${to - from - 2 * half} bytes left out. All of it is in ${job.file}]`;
  return `${part(from, half)}\n${note}\n${part(to - half, half).trimEnd()}`;
}

export const runningJobs = () => [...jobs.values()].filter(({ end }) => !end);

export const describeJobs = () =>
  [...jobs.values()].map(
    ({ id, end, command }) => `Job ${id} ${end ?? "is running"}: ${command.slice(0, 80)}`,
  );
