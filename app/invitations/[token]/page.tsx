import { AcceptButton } from "@/components/lab/accept-button";
import { ROLE_WORDS } from "@/components/lab/roles";
import { Link } from "@/components/ui/link";
import { NarrowPage } from "@/components/ui/narrow-page";
import { invitationTokenSchema } from "@/lib/contracts/api/accounts";
import { personalPage } from "@/lib/http/page";
import { orRefusal, paramsOf, type PageInput } from "@/lib/http/page-input";
import { previewInvitation } from "@/lib/services/labs/invitations";

export default async function InvitationPage(input: PageInput) {
  const { token } = await paramsOf(invitationTokenSchema, input);
  const { ctx, actor } = await personalPage();
  const invitation = await orRefusal(previewInvitation(ctx, token));
  if ("refusal" in invitation) {
    return (
      <NarrowPage title="This invitation is closed">
        <p className="text-muted">{invitation.refusal}</p>
        <Link href="/account" className="button">
          See your labs
        </Link>
      </NarrowPage>
    );
  }

  return (
    <NarrowPage title={`Join ${invitation.lab.name}`}>
      <p className="text-muted">
        You are invited to this lab with the role of {invitation.role}. {ROLE_WORDS[invitation.role]}
      </p>
      {actor.kind === "user" ? (
        <AcceptButton token={token} />
      ) : (
        <Link
          href={{ pathname: "/sign-in", query: { callbackUrl: `/invitations/${token}` } }}
          className="button button-primary"
        >
          Sign in to join
        </Link>
      )}
    </NarrowPage>
  );
}
