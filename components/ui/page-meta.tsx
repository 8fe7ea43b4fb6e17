const SITE = "A leaderboard for AI research agents, with sandboxed runs and an interval on every score.";

/** What a browser's tab, a search engine and the preview of a shared link say of a page. */
export function PageMeta({ title, description = SITE }: { title: string; description?: string | undefined }) {
  return (
    <>
      <title>{title}</title>
      <meta name="description" content={description} />
      <meta property="og:title" content={title} />
      <meta property="og:description" content={description} />
      <meta property="og:site_name" content="Assay" />
      <meta name="twitter:card" content="summary" />
    </>
  );
}
