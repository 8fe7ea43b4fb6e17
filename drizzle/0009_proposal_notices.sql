DROP INDEX "notices_waiting";--> statement-breakpoint
ALTER TABLE "notices" ALTER COLUMN "submission_id" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "notices" ADD COLUMN "draft_id" uuid;--> statement-breakpoint
ALTER TABLE "task_drafts" ADD COLUMN "user_id" uuid;--> statement-breakpoint
ALTER TABLE "notices" ADD CONSTRAINT "notices_draft_id_task_drafts_id_fk" FOREIGN KEY ("draft_id") REFERENCES "public"."task_drafts"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "task_drafts" ADD CONSTRAINT "task_drafts_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE UNIQUE INDEX "notices_waiting" ON "notices" USING btree ("user_id","kind",coalesce("run_id", "submission_id", "draft_id")) WHERE "notices"."due_at" is not null;