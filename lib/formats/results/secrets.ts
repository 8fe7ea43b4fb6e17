const KEY_SHAPES = [
  /(?:sk|xai|pplx|nvapi|glpat|xox[abprs])-[\w-]{16,}/,
  /(?:hf|gh[pousr]|github_pat|gsk|r8|whsec|[sr]k_live|[sr]k_test|assay)_[\w-]{20,}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16}/,
  /AIza[\w-]{30,}/,
  /eyJ[\w-]{8,}(?:\.[\w-]{8,}){0,2}/,
];
const PREFIXED_KEY = new RegExp(
  `(?<![A-Za-z0-9])(?:${KEY_SHAPES.map(({ source }) => source).join("|")})`,
  "g",
);
const LABELLED_KEY =
  /((?:api[_-]?key|access[_-]?key|token|secret|password)["']?\s?=\s?["']?|\bBearer )[\w+/.=-]{12,}/gi;
const PASSWORD_IN_ADDRESS = /(:\/\/)[^\s/@:[]{0,200}:[^\s/@]{1,500}(?=@)/g;

const UNIX_HOME = String.raw`(?<!:/)(?:/[\w.-]{1,32}){0,3}?/(?:home|Users)/[^\s/\\"',)]+|(?:/var)?/root(?![\w.-])`;
// A Windows user's name may hold spaces, where a further folder shows its end.
const WINDOWS_HOME = String.raw`/?[A-Za-z]:[\\/]{1,2}[Uu]sers[\\/]{1,2}(?:[^/\\"\n]{1,64}(?=[\\/])|[^\s/\\"',)]+)`;
const HOME = new RegExp(String.raw`(?<![\p{L}\p{N}_.~])(?:${WINDOWS_HOME}|${UNIX_HOME})`, "gu");

/** Tells texts apart, and is far too short to give a key back. */
export function fingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

const standIn = (key: string) => `[key ${fingerprint(key)}]`;

/** "sk-learn-iris-classification" is words; a key has a long stretch that no one would say. */
const looksRandom = (text: string) =>
  text.split(/[_.-]/).some((piece) => piece.length >= 20 || (piece.length >= 10 && /.[A-Z\d]/.test(piece)));

/** With `~` for each home folder and a stand-in for each thing that has the shape of a key. */
export function withoutSecrets(text: string): string {
  return text
    .replace(PASSWORD_IN_ADDRESS, (found, start: string) => start + standIn(found))
    .replace(PREFIXED_KEY, (found) => (looksRandom(found) ? standIn(found) : found))
    .replace(LABELLED_KEY, (found, label: string) => label + standIn(found))
    .replace(HOME, "~");
}
