import type { LeafView } from "@/lib/contracts/api/run-rubrics";
import { ActionForm, type ReadField } from "../ui/action-form";
import { api } from "../ui/api";
import { Decision } from "../ui/decision";
import { SelectField } from "../ui/fields";
import { GradeMark } from "./grade-mark";
import { ReasonField } from "./reason-field";
import { gradeName } from "./wording";

interface Props {
  run: string;
  path: string;
  overrides: LeafView["overrides"];
  canOverride: boolean;
}

const GRADES = ([1, 0] as const).map((grade) => ({ slug: String(grade), name: gradeName(grade) }));
const WITHDRAW = { slug: "judge", name: "As the judge has it" };

export function Overrides({ run, path, overrides, canOverride }: Props) {
  const stands = (overrides[0]?.grade ?? null) !== null;
  const send = (field: ReadField) =>
    api("POST /runs/{id}/rubric/leaves/{path}/overrides", {
      params: { id: run, path },
      body: {
        grade: field("grade") === WITHDRAW.slug ? null : field("grade") === "1" ? 1 : 0,
        reason: field("reason"),
      },
    });
  return (
    <div>
      <h4 className="font-semibold">A maintainer’s override</h4>
      {overrides.map(({ grade, ...decision }, at) => (
        <Decision key={overrides.length - at} {...decision} replaced={at > 0}>
          {grade === null ? "Given back to the judge" : <GradeMark grade={grade} />}
        </Decision>
      ))}
      {canOverride && (
        <ActionForm submit="Override" action={send}>
          <div className="w-full">
            <ReasonField />
          </div>
          <SelectField label="New grade" name="grade" choices={stands ? [WITHDRAW, ...GRADES] : GRADES} />
        </ActionForm>
      )}
    </div>
  );
}
