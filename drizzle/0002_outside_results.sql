CREATE TABLE "imports" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"benchmark_id" uuid NOT NULL,
	"lab_id" uuid NOT NULL,
	"user_id" uuid NOT NULL,
	"format" text NOT NULL,
	"runs" integer NOT NULL,
	"created_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "outside_runs" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"entry_id" uuid NOT NULL,
	"import_id" uuid,
	"task_id" uuid NOT NULL,
	"key" text NOT NULL,
	"status" text NOT NULL,
	"results" jsonb NOT NULL,
	"measures" jsonb,
	"cost_usd" double precision,
	"hours" double precision,
	"created_at" timestamp with time zone NOT NULL,
	CONSTRAINT "outside_runs_entryId_taskId_key_unique" UNIQUE("entry_id","task_id","key")
);
--> statement-breakpoint
CREATE TABLE "snapshots" (
	"id" text PRIMARY KEY NOT NULL,
	"benchmark_id" uuid NOT NULL,
	"user_id" uuid,
	"summary" jsonb NOT NULL,
	"blob" text NOT NULL,
	"archive_bytes" bigint NOT NULL,
	"created_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
ALTER TABLE "task_versions" DROP CONSTRAINT "task_versions_hash_bundles_hash_fk";
--> statement-breakpoint
ALTER TABLE "entries" ALTER COLUMN "track_id" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "entries" ALTER COLUMN "lab_id" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "entries" ALTER COLUMN "agent_hash" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "tracks" ALTER COLUMN "limits" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "benchmarks" ADD COLUMN "about" jsonb;--> statement-breakpoint
ALTER TABLE "entries" ADD COLUMN "outside_key" text;--> statement-breakpoint
ALTER TABLE "entries" ADD COLUMN "outside" jsonb;--> statement-breakpoint
ALTER TABLE "task_versions" ADD COLUMN "runnable" boolean DEFAULT true NOT NULL;--> statement-breakpoint
ALTER TABLE "tracks" ADD COLUMN "budget" jsonb;--> statement-breakpoint
ALTER TABLE "imports" ADD CONSTRAINT "imports_benchmark_id_benchmarks_id_fk" FOREIGN KEY ("benchmark_id") REFERENCES "public"."benchmarks"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "imports" ADD CONSTRAINT "imports_lab_id_labs_id_fk" FOREIGN KEY ("lab_id") REFERENCES "public"."labs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "imports" ADD CONSTRAINT "imports_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "outside_runs" ADD CONSTRAINT "outside_runs_entry_id_entries_id_fk" FOREIGN KEY ("entry_id") REFERENCES "public"."entries"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "outside_runs" ADD CONSTRAINT "outside_runs_import_id_imports_id_fk" FOREIGN KEY ("import_id") REFERENCES "public"."imports"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "outside_runs" ADD CONSTRAINT "outside_runs_task_id_tasks_id_fk" FOREIGN KEY ("task_id") REFERENCES "public"."tasks"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "snapshots" ADD CONSTRAINT "snapshots_benchmark_id_benchmarks_id_fk" FOREIGN KEY ("benchmark_id") REFERENCES "public"."benchmarks"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "snapshots" ADD CONSTRAINT "snapshots_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "outside_runs_entry_id_id_index" ON "outside_runs" USING btree ("entry_id","id");--> statement-breakpoint
CREATE INDEX "snapshots_benchmark_id_created_at_index" ON "snapshots" USING btree ("benchmark_id","created_at");--> statement-breakpoint
ALTER TABLE "entries" ADD CONSTRAINT "entries_benchmarkId_outsideKey_unique" UNIQUE("benchmark_id","outside_key");--> statement-breakpoint
ALTER TABLE "entries" ADD CONSTRAINT "entries_origin" CHECK (case when "entries"."provenance" = 'runner' then num_nulls("entries"."track_id", "entries"."lab_id", "entries"."agent_hash") = 0
        else num_nulls("entries"."outside_key", "entries"."outside") = 0 end);