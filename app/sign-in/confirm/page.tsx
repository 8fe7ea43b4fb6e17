import { redirect } from "next/navigation";
import { NarrowPage } from "@/components/ui/narrow-page";
import { firstValues, type PageInput } from "@/lib/http/page-input";

export default async function ConfirmSignInPage(input: PageInput) {
  const { token, email, callbackUrl = "/account" } = await firstValues(input);
  if (!token || !email) redirect(`/sign-in?${new URLSearchParams({ error: "Verification", callbackUrl })}`);
  return (
    <NarrowPage title="Finish signing in">
      <p className="text-muted">
        This link signs you in as <strong className="font-semibold text-ink">{email}</strong>. If that is not
        your address, close this page.
      </p>
      <form action="/api/auth/callback/email">
        {Object.entries({ token, email, callbackUrl }).map(([name, value]) => (
          <input key={name} type="hidden" name={name} value={value} />
        ))}
        <button className="button button-primary">Sign in</button>
      </form>
    </NarrowPage>
  );
}
