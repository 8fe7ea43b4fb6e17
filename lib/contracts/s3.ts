export interface S3Settings {
  bucket: string;
  /** Empty, or ending in a slash. */
  prefix: string;
  /** Null for Amazon's own. */
  endpoint: string | null;
  region: string;
  pathStyle: boolean;
  /** Null to use what the machine provides, such as its role. */
  keys: { accessKeyId: string; secretAccessKey: string } | null;
}
