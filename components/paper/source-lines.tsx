import { counted } from "@/lib/contracts/amounts";
import { layOut, type SourceLine } from "./latex";
import { lineId } from "./wording";

export function SourceLines({ text, isLatex }: { text: string; isLatex: boolean }) {
  const { preamble, body, rest } = layOut(text, isLatex);
  return (
    <div className="paper-lines">
      {preamble.length > 0 && (
        <details className="mb-2">
          <summary className="px-4 text-sm text-muted">Preamble, {counted(preamble.length, "line")}</summary>
          <Lines lines={preamble} />
        </details>
      )}
      <Lines lines={body} />
      {rest && <div className="pl-14 whitespace-pre-wrap">{rest}</div>}
    </div>
  );
}

function Lines({ lines }: { lines: SourceLine[] }) {
  return lines.map(({ number, kind, apart, pieces }) => (
    <p key={number} id={lineId(number)} data-line={number} className={apart ? `${kind} apart` : kind}>
      {pieces.map((piece, at) => (at % 2 === 0 ? piece : <span key={at}>{piece}</span>))}
    </p>
  ));
}
