export { deletePrice, setPrice } from "./change";
export { listPrices, pagePrices } from "./list";
