import { serveThread } from "../../platform/thread";
import { cleanSpan } from "./clean-span";

serveThread(cleanSpan);
