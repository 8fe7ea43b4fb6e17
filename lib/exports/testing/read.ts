import Papa from "papaparse";
import { SaxesParser } from "saxes";

export const readCsv = (text) => Papa.parse(String(text), { header: true, skipEmptyLines: true }).data;

/** Every element, in order, with its own text. Throws unless the XML is well-formed. */
export function readXml(xml) {
  const [elements, open] = [[], []];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => {
    open.push({ name, ...attributes, text: "" });
    elements.push(open.at(-1));
  });
  parser.on("text", (text) => open.length > 0 && (open.at(-1).text += text));
  parser.on("closetag", () => open.pop());
  parser.write(String(xml)).close();
  return elements;
}

export const titleOf = (svg) => readXml(svg).find(({ name }) => name === "title").text;
