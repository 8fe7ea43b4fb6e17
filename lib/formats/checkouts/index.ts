import { stat } from "node:fs/promises";
import { Refusal } from "@/lib/contracts/errors";
import { quote } from "../wording";
import { assayReader } from "./assay";
import { researchArenaReader } from "./researcharena";
import { researchGymReader } from "./researchgym";
import { harborReader } from "./harbor";
import { paperBenchReader } from "./paperbench";
import type { Checkout, CheckoutOptions, CheckoutPlaces, CheckoutReader } from "./types";

export { type ExamplePlace, findGradedTrees, readExamplePaper } from "./paperbench/judge-eval";

/** The first that recognizes a folder reads it, so the least particular come last. */
const READERS: CheckoutReader[] = [
  assayReader,
  researchGymReader,
  researchArenaReader,
  paperBenchReader,
  harborReader,
];

export async function readCheckout(places: CheckoutPlaces, options: CheckoutOptions): Promise<Checkout> {
  const { dir } = places;
  const found = await stat(dir).catch(() => null);
  if (!found?.isDirectory())
    throw new Refusal(
      "invalid",
      `${quote(dir)} ${found ? "is not a folder" : "does not exist"}. Check the path.`,
    );
  for (const reader of READERS) if (await reader.recognizes(dir)) return reader.read(places, options);
  const kinds = READERS.map(({ what }) => what).join(", nor ");
  throw new Refusal("invalid", `${quote(dir)} holds no benchmark that can be pushed. It is not ${kinds}.`);
}
