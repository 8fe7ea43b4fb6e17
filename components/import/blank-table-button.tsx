import { ActionButton } from "../ui/action-button";
import { api } from "../ui/api";
import { blankTable } from "./blank-table";

export function BlankTableButton({ slug }: { slug: string }) {
  async function save() {
    const table = blankTable(await api("GET /benchmarks/{slug}", { params: { slug } }));
    const link = document.createElement("a");
    link.href = `data:text/csv,${encodeURIComponent(table)}`;
    link.download = `${slug}-runs.csv`;
    link.click();
  }

  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
      <ActionButton small action={save}>
        Download a table to fill in
      </ActionButton>
      <p className="flex-1 basis-64 text-sm text-muted">
        It names this benchmark’s tasks. Delete the rows that you did not run, since an empty score counts as
        failed.
      </p>
    </div>
  );
}
