CREATE TABLE "artifacts" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL,
	"attempt_id" uuid NOT NULL,
	"kind" text NOT NULL,
	"hash" text NOT NULL,
	"blob" text NOT NULL,
	"archive_bytes" bigint NOT NULL,
	"logs_hash" text,
	"used_sec" double precision,
	"created_at" timestamp with time zone NOT NULL,
	CONSTRAINT "artifacts_runId_kind_hash_unique" UNIQUE("run_id","kind","hash")
);
--> statement-breakpoint
CREATE TABLE "notices" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"user_id" uuid NOT NULL,
	"kind" text NOT NULL,
	"submission_id" uuid NOT NULL,
	"run_id" uuid,
	"tries" integer DEFAULT 0 NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	"due_at" timestamp with time zone,
	"sent_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "attempt_secrets" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"attempt_id" uuid NOT NULL,
	"lab_id" uuid NOT NULL,
	"name" text NOT NULL,
	"sealed" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "lab_secrets" (
	"lab_id" uuid NOT NULL,
	"name" text NOT NULL,
	"sealed" text NOT NULL,
	"set_by" uuid NOT NULL,
	"set_at" timestamp with time zone NOT NULL,
	"used_at" timestamp with time zone,
	CONSTRAINT "lab_secrets_lab_id_name_pk" PRIMARY KEY("lab_id","name")
);
--> statement-breakpoint
CREATE TABLE "allowances" (
	"attempt_id" uuid PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL,
	"granted_nano_usd" bigint DEFAULT 0 NOT NULL,
	"metered_nano_usd" bigint DEFAULT 0 NOT NULL,
	"settled_nano_usd" bigint
);
--> statement-breakpoint
CREATE TABLE "model_calls" (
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
	CONSTRAINT "model_calls_attempt_id_sequence_pk" PRIMARY KEY("attempt_id","sequence")
);
--> statement-breakpoint
CREATE TABLE "prices" (
	"model" text PRIMARY KEY NOT NULL,
	"price" jsonb NOT NULL,
	"note" text,
	"set_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "trajectories" (
	"id" serial PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL,
	"account" text NOT NULL,
	"summary" jsonb NOT NULL,
	"received" jsonb NOT NULL,
	CONSTRAINT "trajectories_runId_account_unique" UNIQUE("run_id","account")
);
--> statement-breakpoint
CREATE TABLE "trajectory_steps" (
	"trajectory_id" integer NOT NULL,
	"number" integer NOT NULL,
	"attempt" integer NOT NULL,
	"sequence" integer NOT NULL,
	"conversation" integer NOT NULL,
	"source" text NOT NULL,
	"tools" jsonb NOT NULL,
	"link" jsonb,
	"facts" jsonb NOT NULL,
	CONSTRAINT "trajectory_steps_pk" PRIMARY KEY("trajectory_id","number")
);
--> statement-breakpoint
CREATE TABLE "trajectory_texts" (
	"trajectory_id" integer NOT NULL,
	"step" integer NOT NULL,
	"part" integer NOT NULL,
	"piece" integer NOT NULL,
	"label" jsonb,
	"text" text NOT NULL,
	CONSTRAINT "trajectory_texts_pk" PRIMARY KEY("trajectory_id","step","part","piece")
);
--> statement-breakpoint
CREATE TABLE "default_quota" (
	"single" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"hours" integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE "turns" (
	"lab_id" uuid PRIMARY KEY NOT NULL,
	"start" double precision NOT NULL,
	"end" double precision NOT NULL
);
--> statement-breakpoint
ALTER TABLE "attempts" ADD COLUMN "gpus" jsonb;--> statement-breakpoint
ALTER TABLE "attempts" ADD COLUMN "restarts" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "attempts" ADD COLUMN "handed_back" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "labs" ADD COLUMN "quota_hours" integer;--> statement-breakpoint
ALTER TABLE "runners" ADD COLUMN "drained" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "runners" ADD COLUMN "protocol" integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "runners" ADD COLUMN "version" text;--> statement-breakpoint
ALTER TABLE "runners" ADD COLUMN "gpus" jsonb DEFAULT '[]'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "runners" ADD COLUMN "providers" jsonb DEFAULT '[]'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "runners" ADD COLUMN "draining" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "runners" ADD COLUMN "free_disk_mb" integer;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "extends_run_id" uuid;--> statement-breakpoint
ALTER TABLE "submissions" ADD COLUMN "grant" jsonb;--> statement-breakpoint
ALTER TABLE "submissions" ADD COLUMN "private_source" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "users" ADD COLUMN "notices" boolean DEFAULT true NOT NULL;--> statement-breakpoint
ALTER TABLE "artifacts" ADD CONSTRAINT "artifacts_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "artifacts" ADD CONSTRAINT "artifacts_attempt_id_attempts_id_fk" FOREIGN KEY ("attempt_id") REFERENCES "public"."attempts"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "notices" ADD CONSTRAINT "notices_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "notices" ADD CONSTRAINT "notices_submission_id_submissions_id_fk" FOREIGN KEY ("submission_id") REFERENCES "public"."submissions"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "notices" ADD CONSTRAINT "notices_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "attempt_secrets" ADD CONSTRAINT "attempt_secrets_attempt_id_attempts_id_fk" FOREIGN KEY ("attempt_id") REFERENCES "public"."attempts"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "attempt_secrets" ADD CONSTRAINT "attempt_secrets_lab_id_labs_id_fk" FOREIGN KEY ("lab_id") REFERENCES "public"."labs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "lab_secrets" ADD CONSTRAINT "lab_secrets_lab_id_labs_id_fk" FOREIGN KEY ("lab_id") REFERENCES "public"."labs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "lab_secrets" ADD CONSTRAINT "lab_secrets_set_by_users_id_fk" FOREIGN KEY ("set_by") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "allowances" ADD CONSTRAINT "allowances_attempt_id_attempts_id_fk" FOREIGN KEY ("attempt_id") REFERENCES "public"."attempts"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "allowances" ADD CONSTRAINT "allowances_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "model_calls" ADD CONSTRAINT "model_calls_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "model_calls" ADD CONSTRAINT "model_calls_attempt_id_attempts_id_fk" FOREIGN KEY ("attempt_id") REFERENCES "public"."attempts"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "trajectories" ADD CONSTRAINT "trajectories_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "turns" ADD CONSTRAINT "turns_lab_id_labs_id_fk" FOREIGN KEY ("lab_id") REFERENCES "public"."labs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "artifacts_hash_index" ON "artifacts" USING btree ("hash");--> statement-breakpoint
CREATE INDEX "artifacts_blob_index" ON "artifacts" USING btree ("blob");--> statement-breakpoint
CREATE UNIQUE INDEX "notices_waiting" ON "notices" USING btree ("user_id","kind",coalesce("run_id", "submission_id")) WHERE "notices"."due_at" is not null;--> statement-breakpoint
CREATE INDEX "notices_user_id_sent_at_index" ON "notices" USING btree ("user_id","sent_at");--> statement-breakpoint
CREATE INDEX "attempt_secrets_attempt_id_index" ON "attempt_secrets" USING btree ("attempt_id");--> statement-breakpoint
CREATE INDEX "allowances_run_id_index" ON "allowances" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "model_calls_run_id_index" ON "model_calls" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "trajectory_steps_by_sequence" ON "trajectory_steps" USING btree ("trajectory_id","attempt","sequence");--> statement-breakpoint
ALTER TABLE "runs" ADD CONSTRAINT "runs_extends_run_id_runs_id_fk" FOREIGN KEY ("extends_run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "messages_created_at_index" ON "messages" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "messages_undelivered" ON "messages" USING btree ("runner_id") WHERE "messages"."delivered_at" is null;--> statement-breakpoint
CREATE INDEX "runs_extends_run_id_index" ON "runs" USING btree ("extends_run_id");--> statement-breakpoint
-- A lost attempt can settle after its run has ended. That changes the run's cost, and that of the runs which extend it.
CREATE FUNCTION allowance_settled() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	PERFORM count_entry_change(entry_id) FROM submissions WHERE id IN (
		WITH RECURSIVE chain AS (
			SELECT id, submission_id FROM runs WHERE id = NEW.run_id
			UNION SELECT runs.id, runs.submission_id FROM runs JOIN chain ON runs.extends_run_id = chain.id
		) SELECT submission_id FROM chain
	);
	RETURN NULL;
END
$$;
--> statement-breakpoint
CREATE TRIGGER count_update AFTER UPDATE ON "allowances" FOR EACH ROW WHEN (OLD.settled_nano_usd IS DISTINCT FROM NEW.settled_nano_usd) EXECUTE FUNCTION allowance_settled();
--> statement-breakpoint
CREATE FUNCTION forget_attempt_secrets() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	DELETE FROM attempt_secrets WHERE attempt_id = NEW.id;
	RETURN NULL;
END
$$;
--> statement-breakpoint
CREATE TRIGGER forget_secrets AFTER UPDATE OF ended_at ON "attempts" FOR EACH ROW WHEN (NEW.ended_at IS NOT NULL) EXECUTE FUNCTION forget_attempt_secrets();
