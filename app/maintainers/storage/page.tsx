import { MaintainersHeader } from "@/components/maintainers/header";
import { StorageList } from "@/components/maintainers/storage-list";
import { Fact, Facts } from "@/components/ui/facts";
import { Section } from "@/components/ui/section";
import { Time } from "@/components/ui/time";
import { getStorage } from "@/lib/services/storage/manage";
import { maintainersPage } from "../access";

export default async function StoragePage() {
  const { ctx, actor } = await maintainersPage("/maintainers/storage");
  const { store, kinds, heldFor, collectedAt } = await getStorage(ctx, actor);

  return (
    <>
      <MaintainersHeader current="Storage" />
      <Section
        title="Stored files"
        about="A rule removes a run’s files that many days after it ended, at the next daily collection. It never takes what a board, a regrade, an extension or an open review needs, so it mostly clears smoke runs and runs on replaced tasks. Scores are always kept."
      >
        <Facts>
          <Fact name="Store">
            <span className="wrap-anywhere">{store.place}</span>
          </Fact>
          <Fact name="Last daily collection">
            {collectedAt ? <Time at={collectedAt} /> : "None yet"}
            {heldFor && `. No file is removed during ${heldFor}.`}
          </Fact>
        </Facts>
        <StorageList kinds={kinds} />
      </Section>
    </>
  );
}
