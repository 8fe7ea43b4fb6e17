import { notFound } from "next/navigation";
import type { z } from "zod";
import { isRefusal } from "@/lib/contracts/errors";
import { formFieldsOf, parseInput } from "./input";

type Search = Record<string, string | string[] | undefined>;

export interface PageInput {
  params: Promise<unknown>;
  searchParams: Promise<Search>;
}

/** A malformed id or slug names nothing. */
export async function paramsOf<Schema extends z.ZodType>(schema: Schema, { params }: PageInput) {
  const parsed = schema.safeParse(await params);
  return parsed.success ? parsed.data : notFound();
}

/** Refuses a bad value in the same words as the API. */
export async function queryOf<Schema extends z.ZodType>(schema: Schema, { searchParams }: PageInput) {
  const pairs = Object.entries(await searchParams).flatMap(([name, values = []]) =>
    [values].flat().map((value): [string, string] => [name, value]),
  );
  return parseInput(schema, formFieldsOf(pairs));
}

/** For a page that does without whatever it cannot read. */
export async function firstValues({ searchParams }: PageInput): Promise<Record<string, string | undefined>> {
  return Object.fromEntries(
    Object.entries(await searchParams).map(([name, values]) => [name, [values].flat()[0] || undefined]),
  );
}

/** Hands a refusal's message to the page to show. One that waiting would cure goes on to the error page, like any failure. */
export async function orRefusal<Result>(result: Promise<Result>): Promise<Result | { refusal: string }> {
  try {
    return await result;
  } catch (error) {
    if (isRefusal(error) && error.code !== "unavailable") return { refusal: error.message };
    throw error;
  }
}

/** For lists that stay short, and that a page shows whole. */
export const LONGEST_PAGE = { limit: 200, offset: 0 };
