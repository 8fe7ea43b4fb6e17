export { isEmbedded, only, type Database, type Db } from "./database";
export * from "./schema";
