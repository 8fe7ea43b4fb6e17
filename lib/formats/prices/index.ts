import type { ListedPrice } from "@/lib/contracts/prices";
import shipped from "./shipped.json";

export const SHIPPED_PRICES = Object.entries(shipped.models).map(([id, price]): ListedPrice => ({
  id,
  price,
  origin: "list",
  source: shipped.source,
  date: shipped.date,
}));
