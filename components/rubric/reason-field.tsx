import { MAX_DECISION_CHARS } from "@/lib/contracts/api/run-rubrics";
import { TextField } from "../ui/fields";

export const ReasonField = () => (
  <TextField
    label="Reason, which is shown with it"
    name="reason"
    maxLength={MAX_DECISION_CHARS}
    autoComplete="off"
  />
);
