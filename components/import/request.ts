import type { Input } from "@/lib/client/api";
import type { NewBenchmark } from "@/lib/contracts/api/imports";
import type { ReferenceRow, Results } from "@/lib/contracts/results";
import { slugOf } from "@/lib/contracts/slug";

/** In the list of benchmarks. No slug looks like it. */
export const NEW_BENCHMARK = "+";

/** The form's fields, as typed. Empty leaves the choice to the portal. */
export interface ImportFields {
  benchmark: string;
  lab: string;
  track: string;
  source: string;
  private: boolean;
  name: string;
  slug: string;
  normalization: NonNullable<NewBenchmark["normalization"]> | "";
  floor: string;
  stat: string;
}

export const BLANK_FIELDS: ImportFields = {
  ...{ benchmark: "", lab: "", track: "", source: "", private: false },
  ...{ name: "", slug: "", normalization: "", floor: "", stat: "" },
};

export interface FieldProps {
  fields: ImportFields;
  onChange: (change: Partial<ImportFields>) => void;
}

export type ImportBody = Input<"POST /imports">["body"];

/** Empty until there is one. */
export const slugIn = ({ benchmark, slug, name }: ImportFields) =>
  benchmark === NEW_BENCHMARK ? slug.trim() || slugOf(name) : benchmark;

const given = <Text extends string>(text: Text | "") => (text.trim() === "" ? undefined : (text as Text));

export function bodyOf(
  fields: ImportFields,
  results: Results,
  references: ReferenceRow[] | undefined,
): ImportBody {
  const body = {
    ...{ benchmark: slugIn(fields), lab: fields.lab, track: given(fields.track) },
    ...{ private: fields.private, source: given(fields.source), results },
  };
  if (fields.benchmark !== NEW_BENCHMARK) return body;
  const floor = fields.floor === "" ? undefined : Number(fields.floor);
  const settings = { name: given(fields.name), normalization: given(fields.normalization) };
  return { ...body, create: { ...settings, floor, defaultStat: given(fields.stat), references } };
}
