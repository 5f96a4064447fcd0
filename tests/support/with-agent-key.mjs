// Loaded before the conformance suite, which has no setting for a header.
import { subscribe } from "node:diagnostics_channel";

subscribe("undici:request:create", ({ request }) => request.addHeader("x-remit-key", process.env.REMIT_KEY));
