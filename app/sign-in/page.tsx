import { explainSignInError } from "@/components/auth/sign-in-errors";
import { SignInForms } from "@/components/auth/sign-in-forms";
import { NarrowPage } from "@/components/ui/narrow-page";
import { Notice } from "@/components/ui/notice";
import { signInMethods } from "@/lib/auth/providers";
import { publicPage } from "@/lib/http/page";
import { firstValues, type PageInput } from "@/lib/http/page-input";

export default async function SignInPage(input: PageInput) {
  // next-auth follows a callbackUrl only within the portal.
  const { error, callbackUrl = "/account" } = await firstValues(input);
  return (
    <NarrowPage title="Sign in">
      <p className="text-muted">
        You need an account only to send in an agent or results, or to make a snapshot. Signing in for the
        first time creates it.
      </p>
      {error && <Notice alarm>{explainSignInError(error)}</Notice>}
      <SignInForms methods={signInMethods(await publicPage())} callbackUrl={callbackUrl} />
    </NarrowPage>
  );
}
