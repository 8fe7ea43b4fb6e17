import type { ChildProcess } from "node:child_process";
import { Server, type Socket } from "node:net";
import type { Door } from "./sandbox";

const MAX_CONNECTIONS = 512;

/**
 * Run by Node inside a sandbox's network namespace, before the command begins. It listens on each port, hands
 * the listening socket to the runner and exits. So nothing of ours stays inside, and no byte takes a second hop.
 */
const HAND_OVER = `
const ports = process.argv.slice(1).map(Number);
let left = ports.length;
process.on("message", () => --left || process.exit(0));
for (const port of ports) {
  const server = require("net").createServer();
  server.listen(port, "127.0.0.1", () => process.send(port, server));
}
`;

export const handOverArguments = (doors: readonly Door[]) => [
  ...["-e", HAND_OVER, "--"],
  ...doors.map(({ port }) => String(port)),
];

/** A job's doors, from the runner's side. */
export class Doors {
  private readonly servers = new Map<number, Server>();
  private readonly sockets = new Set<Socket>();

  constructor(private readonly doors: readonly Door[]) {}

  /** Takes the sockets that `helper` hands over. */
  receiveFrom(helper: ChildProcess): void {
    helper.on("message", (port, server) => {
      const door = this.doors.find((door) => door.port === port);
      if (!door || !(server instanceof Server)) return;
      this.servers.set(door.port, server);
      Object.assign(server, { maxConnections: MAX_CONNECTIONS, allowHalfOpen: true });
      server.on("error", () => undefined).on("connection", (socket) => this.admit(door, socket));
      helper.send("taken", () => undefined);
    });
  }

  get allOpen(): boolean {
    return this.servers.size === this.doors.length;
  }

  close(): void {
    for (const server of this.servers.values()) server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private admit(door: Door, socket: Socket): void {
    this.sockets.add(socket);
    socket.on("error", () => undefined).on("close", () => this.sockets.delete(socket));
    door.accept(socket.setNoDelay(true));
  }
}
