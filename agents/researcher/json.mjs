export function parseOrNull(json) {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}
