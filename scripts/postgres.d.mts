export function startPostgres(options?: {
  parent?: string;
  settings?: Record<string, string>;
}): Promise<{ url: string; remove(): void }>;
