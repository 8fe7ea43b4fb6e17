import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";

export const PHONE = { width: 375, height: 667 };
const DESKTOP = { width: 1280, height: 800 };

/** The themes differ only in their colours, so at one size the second needs only these rules. */
const COLOUR_RULES = ["color-contrast", "link-in-text-block"];

const bothThemes = (size) => [
  { size, colorScheme: "dark", runOnly: COLOUR_RULES },
  { size, colorScheme: "light" },
];

export const EVERY_LOOK = [PHONE, DESKTOP].flatMap(bothThemes);

/** No serious violation and no sideways scroll, in either theme. The page is left at the size that it had. */
export async function expectAccessible(page, looks = bothThemes(PHONE)) {
  const before = page.viewportSize();
  for (const { size, colorScheme, runOnly } of looks) {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme });
    const look = `${colorScheme}, ${size.width} px wide`;
    expect(await page.evaluate(() => document.documentElement.scrollWidth), look).toBeLessThanOrEqual(
      size.width,
    );
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .options({ resultTypes: ["violations"], runOnly })
      .analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(
      serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      look,
    ).toEqual([]);
  }
  await page.setViewportSize(before);
}

/** Not even a minor one, in the page as it is. */
export async function expectNoViolations(page) {
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
}
