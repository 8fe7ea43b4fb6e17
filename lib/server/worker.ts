export { runWorkerJob as default } from "@/lib/services/jobs/jobs";
