import { Empty } from "../ui/notice";

export function LabOnly({ what }: { what: string }) {
  return <Empty>Only the lab that submitted it can read {what}. If that is yours, sign in.</Empty>;
}

export function HeldOut({ what }: { what: string }) {
  return (
    <Empty>
      This task is held out, so only the lab that submitted the run can read {what}. If that is yours, sign
      in.
    </Empty>
  );
}
