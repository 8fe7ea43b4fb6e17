import { DownloadLink } from "@/components/run/download-link";
import { FileBrowser } from "@/components/run/files/file-browser";
import { NothingSaved, SavedNote } from "@/components/run/files/saved-note";
import { LabOnly } from "@/components/run/lab-only";
import { RunHeader } from "@/components/run/run-header";
import { Section } from "@/components/ui/section";
import { Switch } from "@/components/ui/switch";
import { formatBytes } from "@/lib/contracts/amounts";
import { FILE_SETS } from "@/lib/contracts/api/run-files";
import { byId } from "@/lib/contracts/api/shared";
import { orNotFound, personalPage } from "@/lib/http/page";
import { firstValues, paramsOf, type PageInput } from "@/lib/http/page-input";
import { getRun } from "@/lib/services/runs/get";

const NAMES = { workspace: "Workspace", logs: "ASSAY_LOGS", reproduction: "Reproduction" };
const MEANS =
  "The workspace is what is graded. ASSAY_LOGS is the agent’s own folder, for its notes and its state.";
const REPRODUCED = "What reproduce.sh logged and wrote, in a fresh sandbox. Long files are kept in part.";

export default async function FilesPage(input: PageInput) {
  const { id } = await paramsOf(byId, input);
  const asked = (await firstValues(input)).of;
  const { ctx, actor } = await personalPage();
  const run = await orNotFound(getRun(ctx, actor, id));
  const sets = FILE_SETS.filter(
    (set) => set !== "reproduction" || run.files?.reproduction || run.files?.expired?.reproduction,
  );
  const of = sets.find((set) => set === asked) ?? "workspace";
  const saved = run.files?.[of];

  return (
    <>
      <RunHeader run={run} tab="files" />
      {run.files ? (
        <Section
          title="Files"
          about={of === "reproduction" ? REPRODUCED : saved && <SavedNote saved={saved} />}
        >
          <div className="flex min-h-8 flex-wrap items-center justify-between gap-2">
            <Switch
              name="Folder"
              means={MEANS}
              choices={sets.map((set) => ({
                label: NAMES[set],
                current: set === of,
                change: { of: set, path: null },
              }))}
            />
            {saved && (
              <DownloadLink run={id} part="files/archive" query={{ of }}>
                Download all ({formatBytes(saved.archiveBytes)})
              </DownloadLink>
            )}
          </div>
          {saved ? (
            <FileBrowser key={of} run={id} of={of} />
          ) : (
            <NothingSaved status={run.status} expired={run.files.expired?.[of]} />
          )}
        </Section>
      ) : (
        <LabOnly what="its files" />
      )}
    </>
  );
}
