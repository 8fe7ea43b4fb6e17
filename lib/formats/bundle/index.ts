export { amendBundle, readArchived, type Amendment } from "./amend";
export { freezeFiles } from "./freeze-files";
export { freezeFolder } from "./freeze-folder";
export { freezeUpload } from "./freeze-upload";
export { freezeWorkspace } from "./freeze-workspace";
export type { FrozenBundle } from "./types";
export { unpackBundle } from "./unpack";
