import { destroyedData } from "../destroyed-data";
import type { Call } from "../shell/call";
import { classifySql } from "../sql";
import { runCode } from "./interpreters";
import {
  all,
  alters,
  byPhrase,
  can,
  opaque,
  runsOperands,
  standsFor,
  when,
  whenOperand,
  type Behaviour,
  type Program,
} from "./program";
import { runProjectCode } from "./unknown-program";

const destroys = can("database.destroy");

/** Changing one's own database is ordinary development. */
const writesDatabase: Behaviour = (call) =>
  call.environment ? call.can("database.write") : runProjectCode(call, call.name);

const migrates: Behaviour = (call) => {
  writesDatabase(call);
  if (!call.environment && !call.has("--plan", "--check", "--sql", "--pretend", "--dry-run"))
    call.alter("database");
};

const generates = all(opaque, when("--check --dry-run --pretend", opaque, alters("migrations")));

function executesFile(call: Call): void {
  const sql = call.content(call.value("--file") ?? "-");
  call.can(classifySql(sql), undefined, [], destroyedData(sql));
}

/** Test suites rebuild their own database all the time. */
const resets: Behaviour = (call) => {
  const isTest =
    ["RAILS_ENV", "MIX_ENV", "APP_ENV"].some((name) => call.variable(name) === "test") ||
    call.words.some((word) => /(?:ENV|--env)=test(?:ing)?$/.test(word));
  (isTest ? writesDatabase : destroys)(call);
};

/** Prisma empties the database that it is given as a shadow, which is safe only for one that is meant as such. */
const emptiesShadow: Behaviour = (call) =>
  /shadow|test|tmp|temp/i.test(call.value("--shadow-database-url") ?? "") ||
  call.frame.command?.suffix.some((item) => "text" in item && /\$\{?\w{0,40}SHADOW/.test(item.text))
    ? call.opaque()
    : destroys(call);

/** These are also common names for a project's own script. */
const runsOwnScript: Behaviour = (call) => runProjectCode(call, call.name, call.args);

function runTasks(call: Call): void {
  if (
    call.operands.some((task) =>
      /^(?:db:(?:drop|reset|purge|truncate_all|schema:load|migrate:reset|seed:replant)|ecto\.(?:drop|reset))/.test(
        task,
      ),
    )
  )
    return resets(call);
  if (call.operands.includes("hex.publish")) return call.can("package.publish");
  if (call.operands[0] === "runner") return runCode(call, call.operands[1] ?? "", "ruby");
  if (call.operands.some((task) => /^(?:db:|ecto\.)(?!.*(?:status|version|gen))/.test(task)))
    return migrates(call);
  if (/^(?:(?:g|generate) migration|ecto\.gen\.migration) /.test(call.operands.join(" ")))
    return generates(call);
  runProjectCode(call, call.operands[0] ?? call.name);
}

export const MIGRATIONS: Program[] = [
  {
    names: "prisma",
    valued: "--schema --name --file --url --shadow-database-url",
    subcommands: {
      migrate: {
        subcommands: {
          reset: destroys,
          "deploy resolve": migrates,
          dev: when("--create-only", generates, all(migrates, when("-n --name", generates))),
          diff: when("--shadow-database-url", emptiesShadow, (call) => call.opaque()),
        },
      },
      db: {
        subcommands: {
          push: when("--force-reset --accept-data-loss", destroys, migrates),
          seed: migrates,
          execute: executesFile,
        },
      },
    },
    examples: {
      "npx prisma db push --force-reset": "database.destroy",
      "prisma migrate dev": "opaque, alters database",
      "prisma migrate dev --name a": "opaque, alters database, alters migrations",
      "APP_ENV=production prisma migrate deploy": "database.write@production",
    },
  },
  {
    names: "drizzle-kit",
    subcommands: { push: when("--force", destroys, migrates), migrate: migrates, generate: generates },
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
      "makemigrations squashmigrations": generates,
      shell: (call) => runCode(call, call.value("-c", "--command") ?? call.stdin, "python"),
    },
    examples: {
      "python manage.py flush --noinput": "database.destroy",
      "./manage.py migrate": "opaque, alters database",
      "./manage.py makemigrations --check": "opaque",
    },
  },
  {
    names: "artisan",
    subcommands: {
      "migrate:fresh migrate:refresh migrate:reset db:wipe": resets,
      "migrate migrate:rollback db:seed": migrates,
      "make:migration": generates,
      tinker: {
        valued: "--execute",
        does: (call) => runCode(call, call.value("--execute") ?? call.stdin, "php"),
      },
    },
    examples: { "php artisan migrate:fresh --seed": "database.destroy" },
  },
  {
    names:
      "alembic flyway liquibase knex sequelize sequelize-cli typeorm dbmate goose sqlx diesel atlas mikro-orm phinx",
    does: whenOperand(
      "base clean drop dropAll drop-all reset db:drop schema:drop db:migrate:undo:all schema:fresh migration:fresh",
      destroys,
      whenOperand(
        "upgrade downgrade migrate update up down run migrate:latest migrate:rollback db:migrate migration:run",
        when("--all", destroys, migrates),
        whenOperand("revision migrate:make migration:generate migration:create", generates, opaque),
      ),
    ),
    examples: {
      "alembic downgrade base": "database.destroy",
      "alembic upgrade head": "opaque, alters database",
    },
  },
  {
    names: "supabase",
    subcommands: {
      db: { subcommands: { reset: destroys, push: can("database.write") } },
      projects: { subcommands: { delete: can("infrastructure.destroy") } },
      migration: { subcommands: { repair: can("database.write") } },
      secrets: { subcommands: { "set unset": can("infrastructure.change") } },
      functions: { subcommands: { deploy: can("release.deploy") } },
      stop: when("--no-backup", destroys, (call) => call.opaque()),
    },
    examples: { "supabase db reset --linked": "database.destroy" },
  },
  {
    names: "migrate",
    wholeWords: true,
    valued: "-path -database -source",
    does: byPhrase({ "drop, down -all": destroys }, runsOwnScript),
    examples: { "migrate -path db drop -f": "database.destroy", "migrate -path db up": "opaque" },
  },
  {
    names: "flask",
    does: byPhrase({
      "db downgrade base": destroys,
      "db upgrade, db downgrade": migrates,
      "db migrate, db revision": generates,
    }),
    examples: { "flask db downgrade base": "database.destroy" },
  },
  {
    names: "dotnet-ef",
    does: byPhrase({
      "database drop, database update 0": destroys,
      "database update": migrates,
      "migrations add, migrations remove": generates,
    }),
    examples: {
      "dotnet ef database update 0": "database.destroy",
      "dotnet ef database update": "opaque, alters database",
    },
  },
  {
    names: "console ace",
    does: byPhrase(
      {
        "doctrine:fixtures:load --append, doctrine:migrations:migrate, migration:run": migrates,
        "doctrine:database:drop, doctrine:schema:drop, doctrine:fixtures:load, d:d:d, migration:fresh, migration:refresh, migration:reset, db:wipe, db:truncate":
          resets,
      },
      runsOwnScript,
    ),
    examples: {
      "php bin/console doctrine:database:drop --force": "database.destroy",
      "bin/console doctrine:fixtures:load --env=test": "opaque",
      "node ace migration:fresh": "database.destroy",
    },
  },
  {
    names: "symfony",
    stopsAtOperand: true,
    subcommands: {
      console: { stopsAtOperand: true, does: standsFor("console") },
      run: { stopsAtOperand: true, does: runsOperands() },
    },
    examples: { "symfony console doctrine:schema:drop": "database.destroy" },
  },
  {
    names: "wp drush",
    does: byPhrase({
      "db reset, db drop, db clean, db import, site empty, sql-drop, sql:drop, site:install, si": destroys,
      "search-replace": can("database.write"),
    }),
    examples: { "wp db reset --yes": "database.destroy" },
  },
];
