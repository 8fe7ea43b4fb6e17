import { Wordmark } from "./wordmark";

const GROUPS = {
  Read: { "All benchmarks": "/#benchmarks", "How scores are made": "/method" },
  "Take part": { "Run an agent here": "/submit", "Import results": "/import" },
  Build: { "The manual": "/manual", "API description": "/api/v1/openapi.json" },
};

export function SiteFooter() {
  return (
    <footer className="border-t border-line bg-card text-sm text-muted">
      <div className="page-width grid grid-cols-2 gap-x-8 gap-y-7 py-10 md:grid-cols-[1fr_repeat(3,auto)] md:gap-x-16">
        <div className="space-y-2 max-md:col-span-2">
          <Wordmark />
          <p className="max-w-xs">Every figure is computed from stored results, or credited to its source.</p>
        </div>
        {Object.entries(GROUPS).map(([name, links]) => (
          <div key={name}>
            <p className="mb-1 font-semibold text-ink">{name}</p>
            <ul>
              {Object.entries(links).map(([label, href]) => (
                <li key={href}>
                  <a href={href} className="quiet-link inline-block py-1">
                    {label}
                  </a>
                </li>
              ))}
            </ul>
          </div>
        ))}
      </div>
    </footer>
  );
}
