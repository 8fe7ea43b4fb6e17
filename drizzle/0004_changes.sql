CREATE TABLE "changes" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"scope" text NOT NULL,
	"subject" uuid NOT NULL,
	"count" bigint NOT NULL
);
--> statement-breakpoint
CREATE INDEX "changes_scope_subject_index" ON "changes" USING btree ("scope","subject");--> statement-breakpoint
-- Takes a row that no other transaction holds, or adds one, so it never waits and cannot deadlock.
CREATE FUNCTION count_change(of_scope text, of_subject uuid) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
	-- Once a transaction is enough.
	IF current_setting('assay.counted_' || of_scope, true) = of_subject::text THEN RETURN; END IF;
	PERFORM set_config('assay.counted_' || of_scope, of_subject::text, true);
	UPDATE changes SET count = count + 1 WHERE id = (
		SELECT id FROM changes WHERE scope = of_scope AND subject = of_subject LIMIT 1 FOR UPDATE SKIP LOCKED
	);
	IF NOT FOUND THEN INSERT INTO changes (scope, subject, count) VALUES (of_scope, of_subject, 1); END IF;
END
$$;
--> statement-breakpoint
-- A private entry counts too: another transaction may be publishing it.
CREATE FUNCTION count_entry_change(entry uuid) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
	PERFORM count_change('entry', id), count_change('benchmark', benchmark_id) FROM entries WHERE id = entry;
END
$$;
--> statement-breakpoint
CREATE FUNCTION portal_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	PERFORM count_change('portal', '00000000-0000-0000-0000-000000000000');
	RETURN NULL;
END
$$;
--> statement-breakpoint
CREATE FUNCTION result_changed() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
	changed record;
BEGIN
	FOR changed IN SELECT OLD.* WHERE TG_OP <> 'INSERT' UNION ALL SELECT NEW.* WHERE TG_OP <> 'DELETE' LOOP
		CASE TG_TABLE_NAME
			WHEN 'snapshots' THEN PERFORM count_change('benchmark', changed.benchmark_id);
			WHEN 'entries' THEN PERFORM count_change('entry', changed.id), count_change('benchmark', changed.benchmark_id);
			WHEN 'submissions' THEN PERFORM count_entry_change(changed.entry_id);
			WHEN 'runs' THEN PERFORM count_entry_change(entry_id) FROM submissions WHERE id = changed.submission_id;
			WHEN 'grades', 'attempts' THEN PERFORM count_entry_change(entry_id)
				FROM runs JOIN submissions ON submissions.id = runs.submission_id WHERE runs.id = changed.run_id;
		END CASE;
	END LOOP;
	RETURN NULL;
END
$$;
--> statement-breakpoint
-- These arrive by the thousand, so they are counted once a statement.
CREATE FUNCTION outside_runs_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	PERFORM count_entry_change(entry_id) FROM (SELECT DISTINCT entry_id FROM changed) touched;
	RETURN NULL;
END
$$;
--> statement-breakpoint
CREATE TRIGGER count_change AFTER INSERT OR UPDATE OR DELETE ON "benchmarks" FOR EACH ROW EXECUTE FUNCTION portal_changed();
--> statement-breakpoint
CREATE TRIGGER count_change AFTER INSERT OR UPDATE OR DELETE ON "tracks" FOR EACH ROW EXECUTE FUNCTION portal_changed();
--> statement-breakpoint
CREATE TRIGGER count_change AFTER INSERT OR UPDATE OR DELETE ON "tasks" FOR EACH ROW EXECUTE FUNCTION portal_changed();
--> statement-breakpoint
CREATE TRIGGER count_change AFTER INSERT OR UPDATE OR DELETE ON "task_versions" FOR EACH ROW EXECUTE FUNCTION portal_changed();
--> statement-breakpoint
CREATE TRIGGER count_change AFTER INSERT OR UPDATE OR DELETE ON "editions" FOR EACH ROW EXECUTE FUNCTION portal_changed();
--> statement-breakpoint
CREATE TRIGGER count_change AFTER INSERT OR UPDATE OR DELETE ON "edition_tasks" FOR EACH ROW EXECUTE FUNCTION portal_changed();
--> statement-breakpoint
CREATE TRIGGER count_change AFTER UPDATE OF slug, name ON "labs" FOR EACH ROW EXECUTE FUNCTION portal_changed();
--> statement-breakpoint
CREATE TRIGGER count_change AFTER INSERT OR UPDATE OR DELETE ON "snapshots" FOR EACH ROW EXECUTE FUNCTION result_changed();
--> statement-breakpoint
CREATE TRIGGER count_change AFTER INSERT OR UPDATE OR DELETE ON "entries" FOR EACH ROW EXECUTE FUNCTION result_changed();
--> statement-breakpoint
CREATE TRIGGER count_change AFTER INSERT OR UPDATE OR DELETE ON "grades" FOR EACH ROW EXECUTE FUNCTION result_changed();
--> statement-breakpoint
CREATE TRIGGER count_change AFTER INSERT OR DELETE ON "submissions" FOR EACH ROW EXECUTE FUNCTION result_changed();
--> statement-breakpoint
CREATE TRIGGER count_update AFTER UPDATE ON "submissions" FOR EACH ROW WHEN (OLD.* IS DISTINCT FROM NEW.*) EXECUTE FUNCTION result_changed();
--> statement-breakpoint
CREATE TRIGGER count_change AFTER INSERT OR DELETE ON "runs" FOR EACH ROW EXECUTE FUNCTION result_changed();
--> statement-breakpoint
CREATE TRIGGER count_update AFTER UPDATE ON "runs" FOR EACH ROW WHEN (OLD.status <> NEW.status) EXECUTE FUNCTION result_changed();
--> statement-breakpoint
CREATE TRIGGER count_update AFTER UPDATE ON "attempts" FOR EACH ROW WHEN ((OLD.timings, OLD.agent_end) IS DISTINCT FROM (NEW.timings, NEW.agent_end)) EXECUTE FUNCTION result_changed();
--> statement-breakpoint
CREATE TRIGGER count_insert AFTER INSERT ON "outside_runs" REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION outside_runs_changed();
--> statement-breakpoint
CREATE TRIGGER count_update_from AFTER UPDATE ON "outside_runs" REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION outside_runs_changed();
--> statement-breakpoint
CREATE TRIGGER count_update_to AFTER UPDATE ON "outside_runs" REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION outside_runs_changed();
--> statement-breakpoint
CREATE TRIGGER count_delete AFTER DELETE ON "outside_runs" REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION outside_runs_changed();
