const PIECES = { "**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };

/** Whether a path, or a folder that it lies in, is one of these. */
export function matcherOf(globs) {
  const patterns = globs.map((glob) => {
    const bare = glob.replace(/^\.\/|\/$/g, "");
    return new RegExp(
      `^${bare.replace(/\*\*\/?|[*?]|[^\w/]/g, (piece) => PIECES[piece] ?? `\\${piece}`)}(/|$)`,
    );
  });
  return (path) => patterns.some((pattern) => pattern.test(path));
}
