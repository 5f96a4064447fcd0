import type { Call } from "../shell/call";
import { classifySql } from "../sql";
import { runCode } from "./interpreters";
import { can, when, whenOperand, type Behaviour, type Program } from "./program";
import { runProjectCode } from "./unknown-program";

const destroys = can("database.destroy");

/** Migrating one's own database is ordinary development. */
const migrates: Behaviour = (call) =>
  call.environment ? call.can("database.write") : runProjectCode(call, call.name);

/** Test suites rebuild their own database all the time. */
const resets: Behaviour = (call) => {
  const isTest =
    ["RAILS_ENV", "MIX_ENV", "APP_ENV"].some((name) => call.variable(name) === "test") ||
    call.words.some((word) => /(?:ENV|--env)=test(?:ing)?$/.test(word));
  (isTest ? migrates : destroys)(call);
};

function runTasks(call: Call): void {
  if (
    call.operands.some((task) =>
      /^(?:db:(?:drop|reset|purge|truncate_all|schema:load|migrate:reset|seed:replant)|ecto\.(?:drop|reset))/.test(
        task,
      ),
    )
  )
    return resets(call);
  if (call.operands[0] === "runner") return runCode(call, call.operands[1] ?? "", "ruby");
  if (call.operands.some((task) => /^(?:db:|ecto\.)(?!.*(?:status|version|gen))/.test(task)))
    return migrates(call);
  runProjectCode(call, call.operands[0] ?? call.name);
}

export const MIGRATIONS: Program[] = [
  {
    names: "prisma",
    valued: "--schema --name --file --url",
    subcommands: {
      migrate: { subcommands: { reset: destroys, "deploy dev resolve": migrates } },
      db: {
        subcommands: {
          push: when("--force-reset --accept-data-loss", destroys, migrates),
          seed: migrates,
          execute: (call) => call.can(classifySql(call.content(call.value("--file") ?? "-"))),
        },
      },
    },
    examples: {
      "npx prisma db push --force-reset": "database.destroy",
      "prisma migrate dev": "opaque",
      "APP_ENV=production prisma migrate deploy": "database.write@production",
    },
  },
  {
    names: "drizzle-kit",
    subcommands: { push: when("--force", destroys, migrates), migrate: migrates },
    examples: { "drizzle-kit push --force": "database.destroy" },
  },
  {
    names: "rails rake mix",
    valued: "-e --environment",
    does: runTasks,
    examples: {
      "bundle exec rails db:drop db:create": "database.destroy",
      "RAILS_ENV=test bin/rails db:reset": "opaque",
      "rails runner 'User.delete_all'": "opaque, database.destroy",
    },
  },
  {
    names: "manage.py django-admin django",
    valued: "--settings -c --command",
    subcommands: {
      "flush reset_db reset_schema": destroys,
      "migrate loaddata": whenOperand("zero", destroys, migrates),
      shell: (call) => runCode(call, call.value("-c", "--command") ?? call.stdin, "python"),
    },
    examples: { "python manage.py flush --noinput": "database.destroy", "./manage.py migrate": "opaque" },
  },
  {
    names: "artisan",
    subcommands: {
      "migrate:fresh migrate:refresh migrate:reset db:wipe": resets,
      "migrate migrate:rollback db:seed": migrates,
    },
    examples: { "php artisan migrate:fresh --seed": "database.destroy" },
  },
  {
    names: "alembic flyway liquibase knex sequelize sequelize-cli typeorm dbmate goose sqlx diesel",
    does: whenOperand(
      "base clean drop dropAll drop-all reset db:drop schema:drop db:migrate:undo:all",
      destroys,
      whenOperand(
        "upgrade downgrade migrate update up down run migrate:latest migrate:rollback db:migrate migration:run",
        migrates,
        (call) => call.opaque(),
      ),
    ),
    examples: { "alembic downgrade base": "database.destroy", "alembic upgrade head": "opaque" },
  },
  {
    names: "supabase",
    subcommands: {
      db: { subcommands: { reset: destroys, push: can("database.write") } },
      projects: { subcommands: { delete: can("infrastructure.destroy") } },
      functions: { subcommands: { deploy: can("release.deploy") } },
      stop: when("--no-backup", destroys, (call) => call.opaque()),
    },
    examples: { "supabase db reset --linked": "database.destroy" },
  },
];
