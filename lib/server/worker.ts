export { runJob as default } from "@/lib/services/jobs/jobs";
