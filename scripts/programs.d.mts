export const findBrowser: () => string | undefined;
export function installTestPrograms(): void;
