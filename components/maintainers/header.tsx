import { Link } from "../ui/link";
import { PageHeader } from "../ui/page-header";
import { TabStrip } from "../ui/tab-strip";

const TABS = {
  Overview: "/maintainers",
  Tasks: "/maintainers/tasks",
  Review: "/maintainers/review",
  Corrections: "/maintainers/corrections",
  Rules: "/maintainers/rules",
  Runners: "/maintainers/runners",
  Queue: "/maintainers/queue",
  Deliveries: "/maintainers/deliveries",
  Labs: "/maintainers/quotas",
  Storage: "/maintainers/storage",
  "Audit log": "/maintainers/audit",
};

export function MaintainersHeader({ current }: { current: keyof typeof TABS }) {
  return (
    <div className="space-y-3">
      <PageHeader title="Maintainers" tabTitle={`${current} · Maintainers`} />
      <TabStrip label="For maintainers" current={current}>
        {Object.entries(TABS).map(([title, href]) => (
          <Link key={href} href={href} aria-current={title === current ? "page" : undefined}>
            {title}
          </Link>
        ))}
      </TabStrip>
    </div>
  );
}
