CREATE TABLE "task_drafts" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"benchmark_id" uuid NOT NULL,
	"slug" text NOT NULL,
	"stage" text NOT NULL,
	"hash" text NOT NULL,
	"blob" text,
	"archive_bytes" bigint NOT NULL,
	"file_count" integer NOT NULL,
	"files" jsonb NOT NULL,
	"spec" jsonb NOT NULL,
	"instruction" text NOT NULL,
	"based_on" text,
	"correction_id" uuid,
	"lab_id" uuid,
	"note" text,
	"reason" text,
	"created_at" timestamp with time zone NOT NULL,
	"updated_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "check_runs" (
	"check_id" uuid NOT NULL,
	"probe" text NOT NULL,
	"run_id" uuid NOT NULL,
	CONSTRAINT "check_runs_check_id_probe_pk" PRIMARY KEY("check_id","probe")
);
--> statement-breakpoint
CREATE TABLE "task_checks" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"position" bigserial NOT NULL,
	"task_version_id" uuid NOT NULL,
	"edition_id" uuid NOT NULL,
	"state" text NOT NULL,
	"items" jsonb,
	"started_at" timestamp with time zone NOT NULL,
	"finished_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "carried_runs" (
	"correction_id" uuid NOT NULL,
	"run_id" uuid NOT NULL,
	"task_version_id" uuid NOT NULL,
	"applied" boolean NOT NULL,
	"trial_id" uuid,
	"owed" boolean NOT NULL,
	CONSTRAINT "carried_runs_run_id_correction_id_pk" PRIMARY KEY("run_id","correction_id")
);
--> statement-breakpoint
CREATE TABLE "corrections" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"position" bigserial NOT NULL,
	"benchmark_id" uuid NOT NULL,
	"state" text NOT NULL,
	"source" text NOT NULL,
	"changes" jsonb NOT NULL,
	"rules" jsonb,
	"trial_edition_id" uuid,
	"judge_lab_id" uuid,
	"started_at" timestamp with time zone,
	"edition_id" uuid,
	"note" text,
	"user_id" uuid,
	"created_at" timestamp with time zone NOT NULL,
	"closed_at" timestamp with time zone,
	CONSTRAINT "corrections_editionId_unique" UNIQUE("edition_id")
);
--> statement-breakpoint
CREATE TABLE "reruns" (
	"run_id" uuid PRIMARY KEY NOT NULL,
	"of_run_id" uuid NOT NULL,
	"correction_id" uuid NOT NULL,
	"withheld" boolean NOT NULL
);
--> statement-breakpoint
CREATE TABLE "review_links" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"entry_id" uuid NOT NULL,
	"token_hash" text NOT NULL,
	"label" text NOT NULL,
	"anonymous" boolean NOT NULL,
	"user_id" uuid NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	CONSTRAINT "review_links_tokenHash_unique" UNIQUE("token_hash")
);
--> statement-breakpoint
CREATE TABLE "withdrawals" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"entry_id" uuid NOT NULL,
	"by_maintainer" boolean NOT NULL,
	"was_public" boolean NOT NULL,
	"reason" text,
	"created_at" timestamp with time zone NOT NULL,
	"returned_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "flags" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL,
	"detector" text NOT NULL,
	"key" text NOT NULL,
	"severity" text NOT NULL,
	"summary" text NOT NULL,
	"evidence" jsonb NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	CONSTRAINT "flags_runId_detector_key_unique" UNIQUE("run_id","detector","key")
);
--> statement-breakpoint
CREATE TABLE "pending_scans" (
	"run_id" uuid PRIMARY KEY NOT NULL,
	"ticket" bigserial NOT NULL,
	"tries" integer DEFAULT 0 NOT NULL,
	"retry_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "scans" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL,
	"coverage" jsonb NOT NULL,
	"flag_ids" jsonb NOT NULL,
	"created_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "flag_decisions" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL,
	"user_id" uuid NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	"flag_id" bigint NOT NULL,
	"state" text NOT NULL,
	"reason" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "holdouts" (
	"task_id" uuid PRIMARY KEY NOT NULL,
	"held_out" boolean NOT NULL,
	"task_version_id" uuid NOT NULL
);
--> statement-breakpoint
CREATE TABLE "ruling_replies" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL,
	"user_id" uuid NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	"ruling_id" bigint NOT NULL,
	"from_lab" boolean NOT NULL,
	"text" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "run_audits" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL,
	"user_id" uuid NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	"entry_id" uuid NOT NULL,
	"grade_id" bigint,
	"note" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "run_tags" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL,
	"user_id" uuid NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	"entry_id" uuid NOT NULL,
	"modes" jsonb
);
--> statement-breakpoint
CREATE TABLE "shared_trajectories" (
	"entry_id" uuid PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE "admissions" (
	"benchmark_id" uuid PRIMARY KEY NOT NULL,
	"rules" jsonb NOT NULL,
	"filed" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "inspections" (
	"trial_id" uuid PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL,
	"benchmark_id" uuid NOT NULL,
	"model" text NOT NULL,
	"budget_usd" double precision NOT NULL,
	"lab_id" uuid NOT NULL,
	"created_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "inspectors" (
	"benchmark_id" uuid PRIMARY KEY NOT NULL,
	"model" text NOT NULL,
	"budget_usd" double precision NOT NULL,
	"lab_id" uuid NOT NULL,
	"per_day" integer NOT NULL,
	"automatic_since" timestamp with time zone
);
--> statement-breakpoint
ALTER TABLE "editions" ALTER COLUMN "number" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "audit_log" ADD COLUMN "as_maintainer" boolean;--> statement-breakpoint
ALTER TABLE "entries" ADD COLUMN "embargo_until" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "entries" ADD COLUMN "training_cutoff" text;--> statement-breakpoint
ALTER TABLE "submissions" ADD COLUMN "trial" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "task_drafts" ADD CONSTRAINT "task_drafts_benchmark_id_benchmarks_id_fk" FOREIGN KEY ("benchmark_id") REFERENCES "public"."benchmarks"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "task_drafts" ADD CONSTRAINT "task_drafts_correction_id_corrections_id_fk" FOREIGN KEY ("correction_id") REFERENCES "public"."corrections"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "task_drafts" ADD CONSTRAINT "task_drafts_lab_id_labs_id_fk" FOREIGN KEY ("lab_id") REFERENCES "public"."labs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "check_runs" ADD CONSTRAINT "check_runs_check_id_task_checks_id_fk" FOREIGN KEY ("check_id") REFERENCES "public"."task_checks"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "check_runs" ADD CONSTRAINT "check_runs_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "task_checks" ADD CONSTRAINT "task_checks_task_version_id_task_versions_id_fk" FOREIGN KEY ("task_version_id") REFERENCES "public"."task_versions"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "task_checks" ADD CONSTRAINT "task_checks_edition_id_editions_id_fk" FOREIGN KEY ("edition_id") REFERENCES "public"."editions"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "carried_runs" ADD CONSTRAINT "carried_runs_correction_id_corrections_id_fk" FOREIGN KEY ("correction_id") REFERENCES "public"."corrections"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "carried_runs" ADD CONSTRAINT "carried_runs_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "carried_runs" ADD CONSTRAINT "carried_runs_task_version_id_task_versions_id_fk" FOREIGN KEY ("task_version_id") REFERENCES "public"."task_versions"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "carried_runs" ADD CONSTRAINT "carried_runs_trial_id_runs_id_fk" FOREIGN KEY ("trial_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "corrections" ADD CONSTRAINT "corrections_benchmark_id_benchmarks_id_fk" FOREIGN KEY ("benchmark_id") REFERENCES "public"."benchmarks"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "corrections" ADD CONSTRAINT "corrections_trial_edition_id_editions_id_fk" FOREIGN KEY ("trial_edition_id") REFERENCES "public"."editions"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "corrections" ADD CONSTRAINT "corrections_judge_lab_id_labs_id_fk" FOREIGN KEY ("judge_lab_id") REFERENCES "public"."labs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "corrections" ADD CONSTRAINT "corrections_edition_id_editions_id_fk" FOREIGN KEY ("edition_id") REFERENCES "public"."editions"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "corrections" ADD CONSTRAINT "corrections_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "reruns" ADD CONSTRAINT "reruns_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "reruns" ADD CONSTRAINT "reruns_of_run_id_runs_id_fk" FOREIGN KEY ("of_run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "reruns" ADD CONSTRAINT "reruns_correction_id_corrections_id_fk" FOREIGN KEY ("correction_id") REFERENCES "public"."corrections"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "review_links" ADD CONSTRAINT "review_links_entry_id_entries_id_fk" FOREIGN KEY ("entry_id") REFERENCES "public"."entries"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "review_links" ADD CONSTRAINT "review_links_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "withdrawals" ADD CONSTRAINT "withdrawals_entry_id_entries_id_fk" FOREIGN KEY ("entry_id") REFERENCES "public"."entries"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "flags" ADD CONSTRAINT "flags_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "pending_scans" ADD CONSTRAINT "pending_scans_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "scans" ADD CONSTRAINT "scans_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "flag_decisions" ADD CONSTRAINT "flag_decisions_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "flag_decisions" ADD CONSTRAINT "flag_decisions_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "flag_decisions" ADD CONSTRAINT "flag_decisions_flag_id_flags_id_fk" FOREIGN KEY ("flag_id") REFERENCES "public"."flags"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "holdouts" ADD CONSTRAINT "holdouts_task_id_tasks_id_fk" FOREIGN KEY ("task_id") REFERENCES "public"."tasks"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "holdouts" ADD CONSTRAINT "holdouts_task_version_id_task_versions_id_fk" FOREIGN KEY ("task_version_id") REFERENCES "public"."task_versions"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "ruling_replies" ADD CONSTRAINT "ruling_replies_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "ruling_replies" ADD CONSTRAINT "ruling_replies_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "ruling_replies" ADD CONSTRAINT "ruling_replies_ruling_id_flag_rulings_id_fk" FOREIGN KEY ("ruling_id") REFERENCES "public"."flag_rulings"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "run_audits" ADD CONSTRAINT "run_audits_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "run_audits" ADD CONSTRAINT "run_audits_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "run_audits" ADD CONSTRAINT "run_audits_entry_id_entries_id_fk" FOREIGN KEY ("entry_id") REFERENCES "public"."entries"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "run_audits" ADD CONSTRAINT "run_audits_grade_id_grades_id_fk" FOREIGN KEY ("grade_id") REFERENCES "public"."grades"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "run_tags" ADD CONSTRAINT "run_tags_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "run_tags" ADD CONSTRAINT "run_tags_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "run_tags" ADD CONSTRAINT "run_tags_entry_id_entries_id_fk" FOREIGN KEY ("entry_id") REFERENCES "public"."entries"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "shared_trajectories" ADD CONSTRAINT "shared_trajectories_entry_id_entries_id_fk" FOREIGN KEY ("entry_id") REFERENCES "public"."entries"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "admissions" ADD CONSTRAINT "admissions_benchmark_id_benchmarks_id_fk" FOREIGN KEY ("benchmark_id") REFERENCES "public"."benchmarks"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "inspections" ADD CONSTRAINT "inspections_trial_id_runs_id_fk" FOREIGN KEY ("trial_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "inspections" ADD CONSTRAINT "inspections_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "inspections" ADD CONSTRAINT "inspections_benchmark_id_benchmarks_id_fk" FOREIGN KEY ("benchmark_id") REFERENCES "public"."benchmarks"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "inspections" ADD CONSTRAINT "inspections_lab_id_labs_id_fk" FOREIGN KEY ("lab_id") REFERENCES "public"."labs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "inspectors" ADD CONSTRAINT "inspectors_benchmark_id_benchmarks_id_fk" FOREIGN KEY ("benchmark_id") REFERENCES "public"."benchmarks"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "inspectors" ADD CONSTRAINT "inspectors_lab_id_labs_id_fk" FOREIGN KEY ("lab_id") REFERENCES "public"."labs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "task_drafts_benchmark_id_slug_index" ON "task_drafts" USING btree ("benchmark_id","slug");--> statement-breakpoint
CREATE INDEX "task_drafts_lab_id_index" ON "task_drafts" USING btree ("lab_id");--> statement-breakpoint
CREATE INDEX "task_drafts_blob_index" ON "task_drafts" USING btree ("blob");--> statement-breakpoint
CREATE INDEX "task_checks_task_version_id_position_index" ON "task_checks" USING btree ("task_version_id","position");--> statement-breakpoint
CREATE UNIQUE INDEX "task_checks_running" ON "task_checks" USING btree ("task_version_id") WHERE "task_checks"."state" = 'running';--> statement-breakpoint
CREATE UNIQUE INDEX "carried_runs_once" ON "carried_runs" USING btree ("run_id","task_version_id") WHERE "carried_runs"."applied";--> statement-breakpoint
CREATE INDEX "carried_runs_correction_id_index" ON "carried_runs" USING btree ("correction_id");--> statement-breakpoint
CREATE INDEX "carried_runs_trial_id_index" ON "carried_runs" USING btree ("trial_id");--> statement-breakpoint
CREATE INDEX "carried_runs_owed" ON "carried_runs" USING btree ("run_id") WHERE "carried_runs"."owed";--> statement-breakpoint
CREATE INDEX "corrections_benchmark_id_position_index" ON "corrections" USING btree ("benchmark_id","position");--> statement-breakpoint
CREATE INDEX "reruns_of_run_id_index" ON "reruns" USING btree ("of_run_id");--> statement-breakpoint
CREATE INDEX "reruns_withheld" ON "reruns" USING btree ("of_run_id") WHERE "reruns"."withheld";--> statement-breakpoint
CREATE INDEX "review_links_entry_id_index" ON "review_links" USING btree ("entry_id");--> statement-breakpoint
CREATE INDEX "withdrawals_entry_id_index" ON "withdrawals" USING btree ("entry_id");--> statement-breakpoint
CREATE UNIQUE INDEX "withdrawals_one_open" ON "withdrawals" USING btree ("entry_id") WHERE "withdrawals"."returned_at" is null;--> statement-breakpoint
CREATE INDEX "pending_scans_ticket_index" ON "pending_scans" USING btree ("ticket");--> statement-breakpoint
CREATE INDEX "scans_run_id_id_index" ON "scans" USING btree ("run_id","id");--> statement-breakpoint
CREATE INDEX "flag_decisions_flag_id_id_index" ON "flag_decisions" USING btree ("flag_id","id");--> statement-breakpoint
CREATE INDEX "flag_decisions_run_id_index" ON "flag_decisions" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "ruling_replies_run_id_id_index" ON "ruling_replies" USING btree ("run_id","id");--> statement-breakpoint
CREATE INDEX "run_audits_run_id_id_index" ON "run_audits" USING btree ("run_id","id");--> statement-breakpoint
CREATE INDEX "run_audits_entry_id_index" ON "run_audits" USING btree ("entry_id");--> statement-breakpoint
CREATE INDEX "run_tags_run_id_id_index" ON "run_tags" USING btree ("run_id","id");--> statement-breakpoint
CREATE INDEX "run_tags_entry_id_index" ON "run_tags" USING btree ("entry_id");--> statement-breakpoint
CREATE INDEX "inspections_run_id_index" ON "inspections" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "inspections_benchmark_id_created_at_index" ON "inspections" USING btree ("benchmark_id","created_at");--> statement-breakpoint
CREATE INDEX "audit_log_action_id_index" ON "audit_log" USING btree ("action","id");--> statement-breakpoint
CREATE INDEX "entries_embargoed" ON "entries" USING btree ("embargo_until") WHERE "entries"."embargo_until" is not null;
--> statement-breakpoint
CREATE TRIGGER count_change AFTER INSERT OR UPDATE OR DELETE ON "task_checks" FOR EACH ROW EXECUTE FUNCTION portal_changed();

--> statement-breakpoint
CREATE TRIGGER closed_for_good BEFORE UPDATE OR DELETE ON "corrections" FOR EACH ROW WHEN (OLD.state <> 'open') EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
-- Applying a correction pins an edition, which is counted. These are for what happens to its runs afterwards.
CREATE FUNCTION carried_run_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	PERFORM count_entry_change(entry_id)
	FROM runs JOIN submissions ON submissions.id = runs.submission_id WHERE runs.id = OLD.run_id;
	RETURN NULL;
END
$$;
--> statement-breakpoint
CREATE TRIGGER count_change AFTER UPDATE OR DELETE ON "carried_runs" FOR EACH ROW WHEN (OLD.applied) EXECUTE FUNCTION carried_run_changed();
--> statement-breakpoint
CREATE FUNCTION regrade_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	PERFORM count_entry_change(entry_id)
	FROM carried_runs JOIN runs ON runs.id = carried_runs.run_id JOIN submissions ON submissions.id = runs.submission_id
	WHERE carried_runs.trial_id = (to_jsonb(NEW) ->> TG_ARGV[0])::uuid;
	RETURN NULL;
END
$$;
--> statement-breakpoint
CREATE TRIGGER count_regrade AFTER UPDATE ON "runs" FOR EACH ROW WHEN (OLD.status <> NEW.status) EXECUTE FUNCTION regrade_changed('id');
--> statement-breakpoint
CREATE TRIGGER count_regrade AFTER INSERT ON "grades" FOR EACH ROW EXECUTE FUNCTION regrade_changed('run_id');

--> statement-breakpoint
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "flags" FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "scans" FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
CREATE FUNCTION ask_for_scan(asked uuid) RETURNS void LANGUAGE sql AS $$
  INSERT INTO pending_scans (run_id)
  SELECT runs.id FROM runs JOIN submissions ON submissions.id = runs.submission_id
  WHERE runs.id = ANY (ARRAY(SELECT run_id FROM carried_runs WHERE trial_id = asked AND applied) || asked)
    AND NOT submissions.trial AND runs.status IN ('graded', 'failed', 'disqualified', 'infrastructure')
  ON CONFLICT (run_id) DO UPDATE SET ticket = excluded.ticket, tries = 0, retry_at = NULL
$$;
--> statement-breakpoint
CREATE FUNCTION scan_ended_run() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM ask_for_scan(NEW.id);
  RETURN NULL;
END $$;
--> statement-breakpoint
CREATE FUNCTION scan_graded_run() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM ask_for_scan(NEW.run_id);
  RETURN NULL;
END $$;
--> statement-breakpoint
CREATE TRIGGER scan_ended AFTER UPDATE OF "status" ON "runs" FOR EACH ROW
  WHEN (OLD.status <> NEW.status AND OLD.status <> 'disqualified' AND NEW.status IN ('graded', 'failed', 'infrastructure'))
  EXECUTE FUNCTION scan_ended_run();
--> statement-breakpoint
CREATE TRIGGER scan_graded AFTER INSERT ON "grades" FOR EACH ROW EXECUTE FUNCTION scan_graded_run();
--> statement-breakpoint
CREATE TRIGGER scan_carried AFTER INSERT OR UPDATE ON "carried_runs" FOR EACH ROW WHEN (NEW.applied) EXECUTE FUNCTION scan_graded_run();
--> statement-breakpoint
INSERT INTO "pending_scans" ("run_id")
SELECT "id" FROM "runs" WHERE "status" IN ('graded', 'failed', 'disqualified', 'infrastructure') ORDER BY "position";

--> statement-breakpoint
CREATE TRIGGER count_change AFTER INSERT OR UPDATE OR DELETE ON "admissions" FOR EACH ROW EXECUTE FUNCTION portal_changed();
--> statement-breakpoint
-- A board's public history shows acts that touch none of its other tables.
CREATE FUNCTION act_logged() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	PERFORM count_change('benchmark', id) FROM benchmarks WHERE slug = NEW.detail ->> 'benchmark';
	RETURN NULL;
END
$$;
--> statement-breakpoint
CREATE TRIGGER count_change AFTER INSERT ON "audit_log" FOR EACH ROW WHEN (NEW.detail ->> 'benchmark' IS NOT NULL) EXECUTE FUNCTION act_logged();

--> statement-breakpoint
CREATE FUNCTION withdrawal_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	PERFORM count_entry_change(coalesce(NEW.entry_id, OLD.entry_id));
	RETURN NULL;
END
$$;
--> statement-breakpoint
CREATE TRIGGER count_change AFTER INSERT OR UPDATE OR DELETE ON "withdrawals" FOR EACH ROW EXECUTE FUNCTION withdrawal_changed();
--> statement-breakpoint
CREATE TRIGGER count_retry AFTER INSERT ON "attempts" FOR EACH ROW WHEN (NEW.number > 1) EXECUTE FUNCTION result_changed();

--> statement-breakpoint
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "flag_decisions" FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "ruling_replies" FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "run_audits" FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "run_tags" FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
CREATE TRIGGER count_insert AFTER INSERT ON "run_audits" REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION outside_runs_changed();
--> statement-breakpoint
CREATE TRIGGER count_insert AFTER INSERT ON "run_tags" REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION outside_runs_changed();
--> statement-breakpoint
CREATE TRIGGER count_change AFTER INSERT OR UPDATE OR DELETE ON "holdouts" FOR EACH ROW EXECUTE FUNCTION portal_changed();
