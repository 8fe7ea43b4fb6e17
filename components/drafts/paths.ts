export const draftPath = (id: string) => `/maintainers/tasks/${id}`;
export const curatedPath = (benchmark: string, task: string) => `/maintainers/tasks/of/${benchmark}/${task}`;
export const proposalPath = (lab: string, id: string) => `/labs/${lab}/proposals/${id}`;
export const correctionPath = (id: string) => `/maintainers/corrections/${id}`;

export const TASKS_TRAIL = [
  { href: "/maintainers", label: "Maintainers" },
  { href: "/maintainers/tasks", label: "Tasks" },
];
