/** The colours of `app/globals.css`, for what is shown without it. */
export const LIGHT = {
  card: "#ffffff",
  well: "#efede7",
  line: "#e3e0d8",
  edge: "#8b8e93",
  ink: "#191c20",
  muted: "#595f68",
  accent: "#0a6682",
  human: "#9a5300",
  plum: "#7a4bb0",
  moss: "#3d7a35",
  rose: "#b83a73",
};

export const DARK = { card: "#151c20", line: "#283238", ink: "#e9eaeb", muted: "#a2aab4", accent: "#62c3df" };
