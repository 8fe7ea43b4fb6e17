import type { StandingRules } from "@/lib/contracts/api/rules";
import { Badge } from "../ui/badge";
import { Row, Rows } from "../ui/rows";
import { describeAllowance } from "./track-text";

export function PublicTracks({ tracks }: Pick<StandingRules, "tracks">) {
  return (
    <Rows>
      {tracks.map((track) => (
        <Row key={track.slug} title={track.name} detail={describeAllowance(track)}>
          {track.closed && <Badge means="It keeps its entries, and takes no more runs.">closed</Badge>}
        </Row>
      ))}
    </Rows>
  );
}
