ALTER TABLE "attempts" ADD COLUMN "gpus" jsonb;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "extends_run_id" uuid;--> statement-breakpoint
ALTER TABLE "submissions" ADD COLUMN "grant" jsonb;--> statement-breakpoint
ALTER TABLE "submissions" ADD COLUMN "private_source" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "runs" ADD CONSTRAINT "runs_extends_run_id_runs_id_fk" FOREIGN KEY ("extends_run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "runs_extends_run_id_index" ON "runs" USING btree ("extends_run_id");