/** Holds back what the page fetches to show itself afresh, until `answer` is called. `asked` is the first such request. */
export async function holdRefreshes(page) {
  let answer, ask;
  const late = new Promise((resolve) => (answer = resolve));
  const asked = new Promise((resolve) => (ask = resolve));
  await page.route(/_rsc=/, (route) => (ask(), late.then(() => route.continue())));
  return { asked, answer };
}
