// Rewrites the published JSON Schema of the world model. A test fails while it is out of date.
import { writeFileSync } from "node:fs";
import { worldModelJsonSchema } from "../lib/engine/world-model/schema/document";

writeFileSync("docs/world-model.schema.json", `${JSON.stringify(worldModelJsonSchema())}\n`);
