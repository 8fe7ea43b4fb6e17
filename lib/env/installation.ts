import { read, text, type Variables } from "./read";

/** Whether the settings name a data folder or a database, and do not just fall back on `./data`. */
export function namesOwnInstallation(variables: Variables = process.env): boolean {
  const env = read({ ASSAY_DATA_DIR: text, DATABASE_URL: text }, variables);
  return (env.ASSAY_DATA_DIR ?? env.DATABASE_URL) !== undefined;
}
