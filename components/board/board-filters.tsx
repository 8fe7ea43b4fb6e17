"use client";

import { usePathname, useSearchParams } from "next/navigation";
import { useEffect, useEffectEvent, useRef } from "react";
import { counted, formatCount } from "@/lib/contracts/amounts";
import { StateLink } from "../ui/state-link";
import { changeAddress } from "../ui/use-refresh";
import { FILTERS_ID } from "./board-pager";
import type { FilterChoices } from "./filter-choices";
import { PROVENANCE_WORDS } from "./provenances";
import { FILTER_NAMES, readFilter } from "./query";
import { useBoardFilter } from "./use-board-filter";

interface Props {
  choices: FilterChoices;
  /** How many entries the filters keep. */
  shown: number;
}

const fieldOf = (form: HTMLFormElement, name: string) =>
  form.elements.namedItem(name) as HTMLInputElement | HTMLSelectElement | null;

function writeAddress(form: HTMLFormElement) {
  const query = new URLSearchParams(location.search);
  const before = readFilter(query);
  const changed = FILTER_NAMES.flatMap((name) => {
    const value = fieldOf(form, name)?.value ?? "";
    return value === (before[name] ?? "") ? [] : { name, value };
  });
  if (changed.length === 0) return;
  for (const { name, value } of changed) {
    if (value) query.set(name, value);
    else query.delete(name);
  }
  query.delete("page");
  // One search is one step back, however many keys it took.
  const typing = before.q !== undefined && changed.every(({ name, value }) => name === "q" && value);
  const address = query.size > 0 ? `?${query}` : location.pathname;
  changeAddress(address, !typing);
}

function readAddress(form: HTMLFormElement, except: Element | null = null) {
  const filter = readFilter(new URLSearchParams(location.search));
  for (const name of FILTER_NAMES) {
    const field = fieldOf(form, name);
    if (field && field !== except && field.value !== (filter[name] ?? "")) field.value = filter[name] ?? "";
  }
}

/** A GET form whose fields are mirrored in the address. With scripts, it asks the server nothing. */
export function BoardFilters({ choices, shown }: Props) {
  const search = useSearchParams();
  const filter = useBoardFilter();
  const form = useRef<HTMLFormElement>(null);
  const started = useRef(false);
  const agree = useEffectEvent(() => {
    if (!form.current) return;
    // The router puts back each address as it catches up, which would undo what has been typed since.
    if (started.current) readAddress(form.current, document.activeElement);
    // What was typed before this script arrived is kept. The router hears of it only once it has started too.
    else setTimeout(writeAddress, 0, form.current);
    started.current = true;
  });
  useEffect(() => agree(), [search]);
  useEffect(() => {
    const follow = () => form.current && readAddress(form.current);
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, []);

  const others = [...search].filter(
    ([name, value]) => value !== "" && name !== "page" && !FILTER_NAMES.some((own) => own === name),
  );
  const active = FILTER_NAMES.some((name) => filter[name] !== undefined);

  return (
    <form
      ref={form}
      id={FILTERS_ID}
      role="search"
      aria-label="Filter the entries"
      action={usePathname()}
      autoComplete="off"
      className="flex scroll-mt-3 flex-wrap items-center gap-2 text-[0.8125rem]"
      onChange={(event) => writeAddress(event.currentTarget)}
      onSubmit={(event) => event.preventDefault()}
    >
      {others.map(([name, value], index) => (
        <input key={index} type="hidden" name={name} value={value} />
      ))}
      <input
        type="search"
        name="q"
        aria-label="Search"
        placeholder="Search"
        maxLength={200}
        defaultValue={filter.q}
        className="control control-small flex-1 basis-32 sm:max-w-56"
      />
      <Choice
        name="provenance"
        label="Provenance"
        value={filter.provenance}
        choices={choices.provenances}
        names={new Map(Object.entries(PROVENANCE_WORDS).map(([key, { name }]) => [key, name]))}
      />
      <Choice name="model" label="Model" value={filter.model} choices={choices.models} />
      <Choice name="category" label="Category" value={filter.category} choices={choices.categories} />
      <noscript>
        <button className="button button-small">Apply</button>
      </noscript>
      <p role="status" className={active ? "text-muted" : "sr-only"}>
        {active && `${formatCount(shown)} of ${counted(choices.entries, "entry", "entries")}`}
      </p>
      {active && <ClearFilters />}
    </form>
  );
}

function ClearFilters() {
  return (
    <StateLink
      step
      change={Object.fromEntries([...FILTER_NAMES, "page"].map((name) => [name, null]))}
      className="link"
    >
      Clear the filters
    </StateLink>
  );
}

interface ChoiceProps {
  name: string;
  label: string;
  value: string | undefined;
  choices: string[];
  names?: Map<string, string>;
}

/** Left out where there is nothing to choose between. */
function Choice({ name, label, value, choices, names }: ChoiceProps) {
  const options = [...new Set(value === undefined ? choices : [...choices, value])];
  if (options.length < 2 && value === undefined) return null;
  return (
    <select
      name={name}
      aria-label={label}
      defaultValue={value ?? ""}
      className={`control control-small flex-1 basis-32 sm:max-w-44 ${value ? "border-accent" : ""}`}
    >
      <option value="">Any {label.toLowerCase()}</option>
      {options.map((option) => (
        <option key={option} value={option}>
          {names?.get(option) ?? option}
        </option>
      ))}
    </select>
  );
}
