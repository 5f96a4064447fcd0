import { serveThread } from "../../platform/thread";
import { readRequest } from "./read-request";

serveThread(readRequest);
