import { useRef, useState } from "react";
import { describeFailure } from "../ui/api";
import type { Picked } from "../ui/drop-zone";
import type { PickedArchive } from "./archive";
import { readChoice, type Wanted } from "./read-choice";

interface Upload {
  packing?: true;
  archive?: PickedArchive;
  refusal?: string;
}

/** What was last dropped or chosen, as an archive. */
export function useUpload(wanted?: Wanted): [Upload, (picked: Picked) => void] {
  const [upload, setUpload] = useState<Upload>({});
  const latest = useRef<Picked>(null);

  function pick(picked: Picked) {
    latest.current = picked;
    setUpload({ packing: true });
    void readChoice(picked, wanted)
      .then(
        (archive) => ({ archive }),
        (error) => ({ refusal: describeFailure(error) }),
      )
      .then((read) => latest.current === picked && setUpload(read));
  }
  return [upload, pick];
}
