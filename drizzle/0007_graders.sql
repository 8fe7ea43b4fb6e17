CREATE TABLE "judge_allowances" (
	"attempt_id" uuid PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL,
	"granted_nano_usd" bigint DEFAULT 0 NOT NULL,
	"metered_nano_usd" bigint DEFAULT 0 NOT NULL,
	"settled_nano_usd" bigint,
	"exhausted" boolean DEFAULT false NOT NULL,
	"renewed" boolean DEFAULT false NOT NULL
);
--> statement-breakpoint
CREATE TABLE "judge_calls" (
	"run_id" uuid NOT NULL,
	"attempt_id" uuid NOT NULL,
	"sequence" integer NOT NULL,
	"model" text NOT NULL,
	"input" integer NOT NULL,
	"cache_read" integer NOT NULL,
	"cache_write" integer NOT NULL,
	"cache_write_hour" integer NOT NULL,
	"output" integer NOT NULL,
	"reasoning" integer NOT NULL,
	"cost_nano_usd" bigint NOT NULL,
	"estimated" boolean NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	CONSTRAINT "judge_calls_attempt_id_sequence_pk" PRIMARY KEY("attempt_id","sequence")
);
--> statement-breakpoint
CREATE TABLE "flag_rulings" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL,
	"user_id" uuid NOT NULL,
	"reason" text NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	"flag" jsonb,
	"status_before" text NOT NULL,
	"detail_before" text
);
--> statement-breakpoint
CREATE TABLE "leaf_overrides" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL,
	"user_id" uuid NOT NULL,
	"reason" text NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	"path" text NOT NULL,
	"grade" integer
);
--> statement-breakpoint
CREATE TABLE "task_uploads" (
	"slug" text NOT NULL,
	"hash" text NOT NULL,
	"blob" text NOT NULL,
	"archive_bytes" bigint NOT NULL,
	"file_count" integer NOT NULL,
	"spec" jsonb NOT NULL,
	"instruction" text NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	CONSTRAINT "task_uploads_hash_slug_pk" PRIMARY KEY("hash","slug")
);
--> statement-breakpoint
CREATE TABLE "findings" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL,
	"attempt_id" uuid NOT NULL,
	"kind" text NOT NULL,
	"key" text NOT NULL,
	"finding" jsonb NOT NULL,
	"created_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "outside_papers" (
	"outside_run_id" bigint PRIMARY KEY NOT NULL,
	"paper" jsonb NOT NULL,
	"bytes" integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE "paper_audits" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"entry_id" uuid NOT NULL,
	"run_id" uuid,
	"outside_run_id" bigint,
	"user_id" uuid NOT NULL,
	"flags" jsonb NOT NULL,
	"note" text NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	CONSTRAINT "paper_audits_one_run" CHECK (num_nonnulls("paper_audits"."run_id", "paper_audits"."outside_run_id") = 1)
);
--> statement-breakpoint
ALTER TABLE "grades" ALTER COLUMN "attempt_id" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "benchmarks" ADD COLUMN "withholds_instructions" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "benchmarks" ADD COLUMN "judge_lab_id" uuid;--> statement-breakpoint
ALTER TABLE "grades" ADD COLUMN "notes" jsonb;--> statement-breakpoint
ALTER TABLE "outside_runs" ADD COLUMN "tests" jsonb;--> statement-breakpoint
ALTER TABLE "runners" ADD COLUMN "datasets" jsonb DEFAULT '[]'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "judge_allowances" ADD CONSTRAINT "judge_allowances_attempt_id_attempts_id_fk" FOREIGN KEY ("attempt_id") REFERENCES "public"."attempts"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "judge_allowances" ADD CONSTRAINT "judge_allowances_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "judge_calls" ADD CONSTRAINT "judge_calls_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "judge_calls" ADD CONSTRAINT "judge_calls_attempt_id_attempts_id_fk" FOREIGN KEY ("attempt_id") REFERENCES "public"."attempts"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "flag_rulings" ADD CONSTRAINT "flag_rulings_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "flag_rulings" ADD CONSTRAINT "flag_rulings_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "leaf_overrides" ADD CONSTRAINT "leaf_overrides_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "leaf_overrides" ADD CONSTRAINT "leaf_overrides_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "findings" ADD CONSTRAINT "findings_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "findings" ADD CONSTRAINT "findings_attempt_id_attempts_id_fk" FOREIGN KEY ("attempt_id") REFERENCES "public"."attempts"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "outside_papers" ADD CONSTRAINT "outside_papers_outside_run_id_outside_runs_id_fk" FOREIGN KEY ("outside_run_id") REFERENCES "public"."outside_runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "paper_audits" ADD CONSTRAINT "paper_audits_entry_id_entries_id_fk" FOREIGN KEY ("entry_id") REFERENCES "public"."entries"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "paper_audits" ADD CONSTRAINT "paper_audits_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "paper_audits" ADD CONSTRAINT "paper_audits_outside_run_id_outside_runs_id_fk" FOREIGN KEY ("outside_run_id") REFERENCES "public"."outside_runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "paper_audits" ADD CONSTRAINT "paper_audits_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "judge_allowances_run_id_index" ON "judge_allowances" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "judge_calls_run_id_index" ON "judge_calls" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "flag_rulings_run_id_id_index" ON "flag_rulings" USING btree ("run_id","id");--> statement-breakpoint
CREATE INDEX "leaf_overrides_run_id_id_index" ON "leaf_overrides" USING btree ("run_id","id");--> statement-breakpoint
CREATE INDEX "findings_run_id_kind_key_id_index" ON "findings" USING btree ("run_id","kind","key","id");--> statement-breakpoint
CREATE INDEX "paper_audits_entry_id_id_index" ON "paper_audits" USING btree ("entry_id","id");--> statement-breakpoint
ALTER TABLE "benchmarks" ADD CONSTRAINT "benchmarks_judge_lab_id_labs_id_fk" FOREIGN KEY ("judge_lab_id") REFERENCES "public"."labs"("id") ON DELETE no action ON UPDATE no action;
--> statement-breakpoint
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "findings" FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "leaf_overrides" FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "flag_rulings" FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "paper_audits" FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
CREATE TRIGGER count_insert AFTER INSERT ON "paper_audits" REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION outside_runs_changed();
