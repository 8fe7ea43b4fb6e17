const MAX_NOTES = 50;

export function onlyOnce(note: (line: string) => void) {
  const noted = new Set<string>();
  return (given: string) => {
    const line = given.replace(/\p{Cc}/gu, " ");
    if (noted.has(line) || noted.size >= MAX_NOTES) return;
    noted.add(line);
    note(line);
  };
}
