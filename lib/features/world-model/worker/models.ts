import { LRUCache } from "lru-cache";
import { parseWorldModel, type WorldModel } from "../../../engine/world-model/world-model";

const models = new LRUCache<string, WorldModel>({ max: 6, memoMethod: (yaml) => parseWorldModel(yaml) });

export const modelOf = (yaml: string): WorldModel => models.memo(yaml);
