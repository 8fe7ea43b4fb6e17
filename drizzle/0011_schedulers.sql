ALTER TABLE "attempts" ADD COLUMN "waiting" text;--> statement-breakpoint
ALTER TABLE "runners" ADD COLUMN "scheduler" jsonb;