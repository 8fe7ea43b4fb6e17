import { serveEmbed } from "@/lib/http/embed";
import { embedBoard } from "@/lib/services/exports/board";

export const GET = serveEmbed(embedBoard);
