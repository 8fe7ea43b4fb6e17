/** What a maintainer chooses when they push. */
export interface CheckoutOptions {
  /** Only these tasks, by the slugs that they get here. */
  tasks?: string[];
  /** The catalog's benchmark that is meant, where one checkout serves several. */
  benchmark?: string;
  /** provider/model: the judge of a rubric, or the panel of reviewers. */
  judges?: string[];
  manuscriptReviewer?: string;
  judgeBudgetUsd?: number;
  /** Data sets that the runners lack, or `all`. Agents are left to fetch those themselves. */
  withoutDatasets?: string[];
}

export interface CheckoutPlaces {
  /** The checkout, which is only read. */
  dir: string;
  /** An empty folder for the task folders that a reader makes. The caller removes it. */
  scratch: string;
  /** The package's `catalog/`. */
  catalog: string;
}

/** Someone else's benchmark, as task folders that run here. */
export interface Checkout {
  /** The benchmark that it is pushed to, unless the maintainer names another. */
  slug: string;
  /** The text of a benchmark.toml, with the `[[tracks]]` that agents run on. */
  manifest: string;
  /** The text of an about.toml, for a benchmark that the catalog does not describe. */
  about?: string;
  tasks: { slug: string; dir: string }[];
  notices: string[];
  /** Whether each instruction.md may stand on its task's public page. Upstream's text may have no licence. */
  publicInstructions?: boolean;
}

export interface CheckoutReader {
  /** Completes "It is not ...", as in "a folder of Harbor tasks". */
  what: string;
  recognizes(dir: string): Promise<boolean>;
  /** Throws a `Refusal` that names what is missing. */
  read(places: CheckoutPlaces, options: CheckoutOptions): Promise<Checkout>;
}
