/** One word of a POSIX shell, whatever the text holds. */
export const shellWord = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;
