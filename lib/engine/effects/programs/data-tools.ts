import type { Call } from "../shell/call";
import { publishes } from "./dependencies";
import { byPhrase, can, opaque, type Behaviour, type Program } from "./program";

const destroys = can("database.destroy");
const writes = can("database.write");
const destroysStorage = can("infrastructure.destroy");

/** Building models in one's own schema is ordinary development. */
const buildsModels: Behaviour = (call: Call) => (call.environment ? writes : opaque)(call);

/** Pipelines, queues, key-value stores and object stores. */
export const DATA_TOOLS: Program[] = [
  {
    names: "dbt sqlmesh",
    valued: "-t --target -s --select --exclude",
    does: byPhrase({ "run, build, seed, snapshot, run-operation, plan": buildsModels }),
    examples: { "dbt run --target prod": "database.write@production", "dbt run -s orders": "opaque" },
  },
  {
    names: "airflow",
    does: byPhrase({ "db reset, db clean, dags delete": destroys, "backfill, tasks clear": writes }),
    examples: { "airflow db reset -y": "database.destroy", "airflow dags list": "opaque" },
  },
  {
    names: "kafka-topics kafka-topics.sh kafka-consumer-groups kafka-consumer-groups.sh",
    does: byPhrase({ "--delete": destroys, "--alter, --execute": writes }),
    examples: { "kafka-topics.sh --delete --topic a": "database.destroy" },
  },
  {
    names: "kafka-delete-records kafka-delete-records.sh",
    does: destroys,
    examples: { "kafka-delete-records": "database.destroy" },
  },
  {
    names: "rabbitmqctl rabbitmqadmin celery rpk nats",
    does: byPhrase({
      "purge, purge_queue, delete, delete_queue, delete_vhost, rm, reset, force_reset": destroys,
    }),
    examples: { "celery -A app purge -f": "database.destroy", "celery -A app worker": "opaque" },
  },
  {
    names: "etcdctl consul influx",
    does: byPhrase({ "del, delete, snapshot restore": destroys, "put, write": writes }),
    examples: { "etcdctl del --prefix /": "database.destroy" },
  },
  {
    names: "hdfs hadoop",
    wholeWords: true,
    does: byPhrase({ "-rm, -rmr, -expunge, namenode -format": destroysStorage }),
    examples: { "hdfs dfs -rm -r /data": "infrastructure.destroy" },
  },
  {
    names: "mc azcopy s5cmd",
    does: byPhrase({
      "rm, rb, remove, mirror --remove, sync --delete, sync --delete-destination": destroysStorage,
    }),
    examples: { "mc rb --force store/a": "infrastructure.destroy" },
  },
  {
    names: "hf huggingface-cli",
    does: byPhrase({
      "repo delete, repo-files delete": can("package.unpublish"),
      "upload, upload-large-folder": publishes,
    }),
    examples: { "hf upload me/model .": "package.publish" },
  },
];
