ALTER TABLE "editions" ALTER COLUMN "number" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "submissions" ADD COLUMN "trial" boolean DEFAULT false NOT NULL;