CREATE TABLE "catalog_loads" (
	"benchmark_id" uuid PRIMARY KEY NOT NULL,
	"content" jsonb NOT NULL,
	"edition" integer NOT NULL
);
--> statement-breakpoint
ALTER TABLE "catalog_loads" ADD CONSTRAINT "catalog_loads_benchmark_id_benchmarks_id_fk" FOREIGN KEY ("benchmark_id") REFERENCES "public"."benchmarks"("id") ON DELETE no action ON UPDATE no action;