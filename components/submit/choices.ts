import type { ReadyAgentView } from "@/lib/contracts/api/submitting";

export interface Named {
  slug: string;
  name: string;
}

export interface ProviderChoice {
  slug: string;
  /** The usual name of the secret that holds its key. */
  keyName: string;
  /** Each one's slug is its whole id. */
  models: Named[];
}

export interface LabChoice extends Named {
  /** The names of its secrets. */
  secrets: string[];
}

/** All that the form offers. */
export interface Choices {
  benchmarks: (Named & { hasPapers: boolean; tracks: (Named & { hasBudget: boolean; inWords: string })[] })[];
  labs: LabChoice[];
  ready: ReadyAgentView[];
  providers: ProviderChoice[];
  maintainer: boolean;
}
