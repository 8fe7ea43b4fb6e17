CREATE TABLE "instances" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL,
	"terms" jsonb NOT NULL,
	"beat" uuid NOT NULL,
	"started_at" timestamp with time zone NOT NULL
);
