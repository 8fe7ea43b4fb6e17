import { LabList } from "@/components/account/lab-list";
import { NoticeSwitch } from "@/components/account/notice-switch";
import { RenameForm } from "@/components/account/rename-form";
import { AuthForm } from "@/components/auth/auth-form";
import { CreateLabForm } from "@/components/lab/create-lab-form";
import { SubmissionList } from "@/components/submission/submission-list";
import { Column, Columns } from "@/components/ui/columns";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { signedInPage } from "@/lib/http/page";
import { getMe } from "@/lib/services/accounts/me";
import { getNoticeSettings } from "@/lib/services/notices/settings";
import { listSubmissions } from "@/lib/services/submissions/list";

export default async function AccountPage() {
  const { ctx, actor } = await signedInPage("/account");
  const { user, labs } = await getMe(ctx, actor);
  const notices = await getNoticeSettings(ctx, actor);
  const recent = await listSubmissions(ctx, actor, { limit: 8, offset: 0 });

  return (
    <>
      <PageHeader
        title="Your account"
        actions={
          <>
            {user?.maintainer && (
              <Link href="/maintainers" className="button">
                Maintainers’ pages
              </Link>
            )}
            <AuthForm path="signout" callbackUrl="/">
              <button className="button">Sign out</button>
            </AuthForm>
          </>
        }
      >
        <p>{user?.email ? `Signed in as ${user.email}.` : "This account has no verified e-mail address."}</p>
      </PageHeader>
      <Columns>
        <Column>
          <Section
            title="Labs"
            about="A lab’s page has its members, its API tokens and all of its submissions."
          >
            <LabList labs={labs} />
            <CreateLabForm />
          </Section>
          <Section
            title="Name"
            about="Your lab mates and the maintainers see it. The board shows only the lab."
          >
            <RenameForm name={user?.name ?? null} />
          </Section>
          {user?.email && (
            <Section
              title="Notices"
              about="E-mail when a submission finishes, a run is paused, held or loses its runner, or a proposed task is decided on: for what you submit, and for the labs that you own. At most one mail in 15 minutes."
            >
              <NoticeSwitch enabled={notices.enabled} />
            </Section>
          )}
        </Column>
        <Section title="Recent submissions" about="From all of your labs.">
          <SubmissionList submissions={recent.items} />
        </Section>
      </Columns>
    </>
  );
}
