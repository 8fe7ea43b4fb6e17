import type { z } from "zod";

export interface FileKind {
  mediaType: string;
  /** Whether a browser shows it rather than saves it. */
  inline?: true;
}

export const ARCHIVE: FileKind = { mediaType: "application/gzip" };

export interface Endpoint {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  summary: string;
  /** `public` needs no sign-in to be asked. The services decide who may do and see what. */
  access: "public" | "signed-in" | "maintainer";
  params?: z.ZodObject;
  query?: z.ZodObject;
  body?: z.ZodObject;
  /** For a body that may be larger than most. */
  maxBodyBytes?: number;
  /** Its body is an agent's archive, bare or as the `agent` part of a form whose other fields are its query. */
  upload?: true;
  /** Its body is a zip or tar.gz, and nothing else. */
  archive?: true;
  status?: 201;
  /** Absent where the reply is a file. */
  response?: z.ZodType;
  /** What kind of file the reply is, if not an archive. */
  file?: FileKind;
}
