import { DIMENSIONS } from "@/lib/contracts/graders/review";

/** A reviewer's reply, with one rating for every dimension. */
export const formWith = (overall: number, rating = 5) =>
  JSON.stringify({
    summary: "A scripted summary.",
    strengths: ["A scripted strength."],
    weaknesses: ["A scripted weakness."],
    integrity: "A scripted finding.",
    scores: Object.fromEntries(DIMENSIONS.map((name) => [name, rating])),
    overall,
  });

/** A PDF of one page. */
export function pdfOf(lines: string[]): string {
  const content = `BT /F1 10 Tf 14 TL 50 700 Td ${lines.map((line) => `(${line}) '`).join(" ")} ET`;
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>",
    `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
  ];
  let text = "%PDF-1.4\n";
  let table = "xref\n0 6\n0000000000 65535 f \n";
  for (const [at, object] of objects.entries()) {
    table += `${String(text.length).padStart(10, "0")} 00000 n \n`;
    text += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${text}${table}trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n${text.length}\n%%EOF\n`;
}
