import { Link } from "@/components/ui/link";
import { NarrowPage } from "@/components/ui/narrow-page";
import { signInMethods } from "@/lib/auth/providers";
import { publicPage } from "@/lib/http/page";
import { firstValues, type PageInput } from "@/lib/http/page-input";

export default async function LinkSentPage(input: PageInput) {
  const { callbackUrl } = await firstValues(input);
  const mailed = signInMethods(await publicPage()).mail === "smtp";
  return (
    <NarrowPage title={mailed ? "Check your mail" : "Look at the server’s console"}>
      <p className="text-muted">
        {mailed
          ? "A sign-in link is on its way. If it has not come in a few minutes, look in your spam folder."
          : "This portal has no mail server, so your sign-in link is printed in the terminal where it runs. If that is not yours, ask whoever runs it."}{" "}
        The link works once, for an hour.
      </p>
      <Link href={{ pathname: "/sign-in", query: callbackUrl ? { callbackUrl } : {} }} className="button">
        Ask for another link
      </Link>
    </NarrowPage>
  );
}
