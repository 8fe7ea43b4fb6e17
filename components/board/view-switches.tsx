"use client";

import type { IntervalMethod, Stat } from "@/lib/scoring";
import { checkView, INTERVAL_METHODS, statLabel } from "@/lib/scoring/view";
import { Switch, type SwitchChoice } from "../ui/switch";
import type { switchChoices } from "./choices";
import { explainStat, INTERVALS, TERMS } from "./glossary";

interface Props extends ReturnType<typeof switchChoices> {
  stat: Stat;
  method: IntervalMethod;
  track: string | null;
  tracks: { slug: string; name: string }[];
}

const IDLE = "No entry here has the runs for it, so it ranks nobody.";

export function ViewSwitches({ stat, method, track, tracks, ks, stats, idle, methods }: Props) {
  const statChoice = (choice: Stat): SwitchChoice => ({
    label: statLabel(choice),
    current: choice === stat,
    idle: idle.includes(choice) ? IDLE : undefined,
    change: { stat: choice, ...(checkView(choice, method) !== null && { interval: null }) },
  });
  const otherKs = { label: "Choose k", choices: ks.map((k) => statChoice(`best@${k}`)) };
  const trackChoices = [{ slug: null, name: "All" }, ...tracks].map(({ slug, name }) => ({
    label: name,
    current: slug === track,
    change: { track: slug },
  }));

  return (
    <div className="view-switches flex flex-wrap gap-x-4 gap-y-1.5 sm:gap-x-5">
      <Switch
        name="Statistic"
        means={
          <Definitions
            of={stats.map((choice) => [
              statLabel(choice),
              `${explainStat(choice)}${idle.includes(choice) ? ` ${IDLE}` : ""}`,
            ])}
          />
        }
        choices={stats.map((choice, index) => ({
          ...statChoice(choice),
          ...(index === 0 && ks.length > 1 && { menu: otherKs }),
        }))}
      />
      {methods.length > 1 && (
        <Switch
          name="Interval"
          means={
            <Definitions of={INTERVAL_METHODS.map((choice) => [capital(choice), INTERVALS[choice].means])} />
          }
          choices={methods.map((interval) => ({
            label: capital(interval),
            current: interval === method,
            change: { interval },
          }))}
        />
      )}
      {tracks.length > 1 && (
        <Switch
          name="Track"
          means={`${TERMS.track} Choosing one ranks its entries among themselves.`}
          choices={trackChoices
            .filter(({ current }) => current)
            .map((choice) => ({ ...choice, menu: { label: "Choose a track", choices: trackChoices } }))}
        />
      )}
    </div>
  );
}

const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

function Definitions({ of }: { of: [string, string][] }) {
  return of.map(([name, means]) => (
    <span key={name} className="block not-first:mt-2">
      <strong className="font-semibold">{name}.</strong> {means}
    </span>
  ));
}
