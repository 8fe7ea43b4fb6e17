const PARTS = "li, article, section";

const notices = () => [...document.querySelectorAll<HTMLElement>("main :is([role=status], [role=alert])")];

const isShown = (control: Element) =>
  control.isConnected && !control.closest(":is(details, dialog):not([open])");

function partsAround(element: Element): HTMLElement[] {
  const part = element.parentElement?.closest<HTMLElement>(PARTS);
  return part ? [part, ...partsAround(part)] : [];
}

function land(element: HTMLElement, options?: FocusOptions) {
  element.tabIndex = -1;
  element.focus(options);
}

/**
 * Notes the keyboard's place before an action, and gives what to call once its result is shown. If the control has
 * gone by then, focus goes to the part of the page that held it, or else to a new notice, or else to the heading.
 */
export function keepFocus(): () => void {
  const control = document.activeElement;
  if (!control || control === document.body) return () => {};
  const [page, parts, earlier] = [location.pathname, partsAround(control), notices()];

  return () => {
    if (document.activeElement !== document.body || isShown(control)) return;
    const result =
      location.pathname === page &&
      (parts.find((part) => part.isConnected) ?? notices().find((notice) => !earlier.includes(notice)));
    const heading = document.querySelector("h1");
    if (result) land(result);
    else if (heading) land(heading, { preventScroll: true });
  };
}
