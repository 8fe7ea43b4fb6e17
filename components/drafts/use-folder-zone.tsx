import { formatBytes } from "@/lib/contracts/amounts";
import { TASK_LIMITS } from "@/lib/contracts/bundle-limits";
import { PROPOSAL_LIMITS } from "@/lib/contracts/draft-limits";
import { TASK_MANIFEST } from "@/lib/contracts/task";
import { useUpload } from "../submit/use-upload";
import { DropZone } from "../ui/drop-zone";
import { Failure } from "../ui/notice";

/** A place to drop a task's folder, and the archive that it gave. */
export function useFolderZone(isProposal: boolean) {
  const [{ archive, packing, refusal = null }, pick] = useUpload({
    manifest: TASK_MANIFEST,
    limits: isProposal ? PROPOSAL_LIMITS : TASK_LIMITS,
  });
  const chosen = archive ? { name: archive.name, about: formatBytes(archive.blob.size) } : null;
  const zone = (
    <>
      <DropZone
        label="The task’s files"
        prompt="Drop the folder that holds task.toml, or its zip or tar.gz"
        about="Nothing is sent until you confirm."
        chosen={packing ? { name: "Packing…", about: "" } : chosen}
        fileButton="Choose an archive"
        fileInput={{ accept: ".zip,.gz,.tgz" }}
        onPick={pick}
      />
      <Failure message={refusal} />
    </>
  );
  return { zone, archive };
}
