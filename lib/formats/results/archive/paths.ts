/** Nothing is written to disk, so a name in an archive is only a label. Windows writes it with backslashes. */
export const memberPath = (archive: string, name: string) =>
  [archive, ...name.split(/[\\/]/).filter((part) => part !== "" && part !== ".")].join("/");
