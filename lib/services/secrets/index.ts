export { deleteSecret } from "./delete";
export { grantFor } from "./grant";
export { refuseStoredKeys } from "./in-upload";
export { listSecrets } from "./list";
export { setSecret } from "./set";
