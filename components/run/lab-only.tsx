import { Empty } from "../ui/notice";

export function LabOnly({ what }: { what: string }) {
  return <Empty>Only the lab that submitted it can read {what}. If that is yours, sign in.</Empty>;
}
