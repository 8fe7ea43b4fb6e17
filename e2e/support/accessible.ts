import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";

export const PHONE = { width: 375, height: 667 };
export const DESKTOP = { width: 1280, height: 800 };

/** No serious violation and no sideways scroll, in either theme. The page is left at the size that it had. */
export async function expectAccessible(page, sizes = [PHONE]) {
  const before = page.viewportSize();
  for (const size of sizes) {
    await page.setViewportSize(size);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(size.width);
    for (const colorScheme of ["dark", "light"]) {
      await page.emulateMedia({ colorScheme });
      // The themes differ only in their colours.
      const runOnly = colorScheme === "dark" ? ["color-contrast", "link-in-text-block"] : undefined;
      const { violations } = await new AxeBuilder({ page })
        .setLegacyMode()
        .options({ resultTypes: ["violations"], runOnly })
        .analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(
        serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
        colorScheme,
      ).toEqual([]);
    }
  }
  await page.setViewportSize(before);
}
