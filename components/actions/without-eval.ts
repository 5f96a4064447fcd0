import { config } from "zod";

// The engine's schemas come along with its sentences. Zod would try `eval` for them, which the page's policy reports.
config({ jitless: true });
