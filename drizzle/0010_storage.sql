CREATE TABLE "blob_holds" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"reason" text NOT NULL,
	"expires_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "blob_store" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"kind" text NOT NULL,
	"place" text NOT NULL,
	"collected_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "expired_files" (
	"run_id" uuid NOT NULL,
	"kind" text NOT NULL,
	"archive_bytes" bigint NOT NULL,
	"days" integer NOT NULL,
	"expired_at" timestamp with time zone NOT NULL,
	CONSTRAINT "expired_files_run_id_kind_pk" PRIMARY KEY("run_id","kind")
);
--> statement-breakpoint
CREATE TABLE "retention_rules" (
	"kind" text PRIMARY KEY NOT NULL,
	"days" integer NOT NULL
);
--> statement-breakpoint
ALTER TABLE "expired_files" ADD CONSTRAINT "expired_files_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "bundles_blob_index" ON "bundles" USING btree ("blob");--> statement-breakpoint
CREATE INDEX "snapshots_blob_index" ON "snapshots" USING btree ("blob");--> statement-breakpoint
CREATE INDEX "workspaces_blob_index" ON "workspaces" USING btree ("blob");