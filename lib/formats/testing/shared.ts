import { ownPath } from "@/lib/server/root";

/** Among the other people's files that the upstream tests read. They lie beside the repository. */
export const sharedPath = (...parts) => ownPath("..", "shared", ...parts);
