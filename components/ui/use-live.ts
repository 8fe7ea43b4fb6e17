import { useSyncExternalStore } from "react";

const never = () => () => {};

/** False until the page's script has loaded. What is pressed or typed before then never reaches it. */
export const useLive = () =>
  useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
