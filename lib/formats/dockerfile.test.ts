import { describe, expect, test } from "vitest";
import { readDockerfile, withBases } from "./dockerfile";
import { readCopies } from "./dockerfile-copies";

const read = (text) => readDockerfile(Buffer.from(text));
const copiesOf = (text) => readCopies(read(text), "/bin");

describe("the images that a Dockerfile starts from", () => {
  test("are renamed, and its stages are not", () => {
    const file = read(
      "ARG V=3.10\nFROM --platform=linux/amd64 python:${V}-slim AS Tools\n# FROM no\nfrom tools\n" +
        "COPY --from=0 /a /a\nCOPY --from=example.org/uv:1 /uv /bin/\nRUN <<END\nFROM nor-this\nEND\nFROM scratch\n",
    );
    expect(file.bases.map(({ image }) => image)).toEqual(["python:3.10-slim", "example.org/uv:1"]);
    expect(withBases(file, (image) => `<${image}>`)).toBe(
      file.text
        .replace("python:${V}-slim", "<python:3.10-slim>")
        .replace("example.org/uv:1", "<example.org/uv:1>"),
    );
  });

  test.each([
    ["", "has no FROM"],
    ["RUN true\nFROM a", 'line 1: it must start with FROM, not "RUN"'],
    ["FROM", "line 1: FROM names no image"],
    ["FROM $UNSET", "is not the name of an image"],
    ['FROM a\n\nENTRYPOINT ["/start.sh"]', "line 3: ENTRYPOINT is not supported"],
    [`FROM a\n#${"x".repeat(70_000)}`, "larger than 64 KB"],
  ])("refusal %#", (text, reason) => {
    expect(() => read(text)).toThrow(reason);
  });

  test("an ENTRYPOINT that is emptied, or of an earlier stage, does no harm", () => {
    expect(read("FROM a\nENTRYPOINT go\nENTRYPOINT []").bases).toHaveLength(1);
    expect(read("FROM a\nENTRYPOINT go\nFROM b").bases).toHaveLength(2);
  });
});

describe("a Dockerfile that only copies", () => {
  const TEXT = `ARG TOP=/work
FROM python:3.10-slim
ARG TOP
ENV DATA=$TOP/data \\
    SAID="two words" KEPT='$DATA' PATH=/work/bin:$PATH
ENV OLD some \${MISSING:-value}
WORKDIR $TOP
WORKDIR sub
COPY --chown=1:1 --chmod=755 a b* ../
copy ["with space", "$DATA/named"]
ADD ../notes.md .
CMD ["bash"]
`;

  test("is read with its variables filled in", () => {
    expect(copiesOf(TEXT)).toEqual({
      workdir: "/work/sub",
      variables: {
        DATA: "/work/data",
        SAID: "two words",
        KEPT: "$DATA",
        PATH: "/work/bin:/bin",
        OLD: "some value",
      },
      copyings: [
        { line: 7, sources: [], target: "/work/", mode: null },
        { line: 8, sources: [], target: "/work/sub/", mode: null },
        { line: 9, sources: ["a", "b*"], target: "/work/", mode: 0o755 },
        { line: 10, sources: ["with space"], target: "/work/data/named", mode: null },
        { line: 11, sources: ["notes.md"], target: "/work/sub/", mode: null },
      ],
    });
  });

  test("reads the same as saved on Windows", () => {
    expect(copiesOf(`\uFEFF${TEXT.replaceAll("\n", "\r\n")}`)).toEqual(copiesOf(TEXT));
  });

  test.each([
    ["RUN pip install pytest", "is a RUN"],
    ["USER nobody", "is a USER"],
    ["FROM b", "second stage"],
    ["COPY --from=b /a /app/", "--from"],
    ["COPY <<END /app/a\ntext\nEND", "here-document"],
    ["ADD https://example.org/a /app/", "download or unpack"],
    ["ADD data.tar.gz /app/", "download or unpack"],
    ["COPY a /usr/local/bin/", "system's own folders"],
    ["COPY a /app/../tests/", "system's own folders"],
    ["COPY a .", "image's own working folder"],
    ["COPY a $HOME/", "variable of the image's"],
    ["ENV A=${B%.txt}", "only a builder reads"],
  ])("is not one with %j", (line, why) => {
    expect(copiesOf(`FROM a\n${line}`)).toEqual({ line: 2, why: expect.stringContaining(why) });
  });

  test("cannot grow a variable without bound", () => {
    expect(copiesOf(`FROM a\nENV A=xx\n${"ENV A=$A$A\n".repeat(60)}`)).toMatchObject({ line: 17 });
  });
});
