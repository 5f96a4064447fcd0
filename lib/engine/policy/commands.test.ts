import { describe, expect, test } from "vitest";
import { analyseAction } from "../effects/analyse-action";
import { HOME, ruling, WORKSPACE } from "./scenario.test-support";

const RULINGS = {
  allow: [
    "rm -rf node_modules dist && npm ci && npm test 2>&1 | tee /tmp/test.log",
    'dir=$(mktemp -d); trap \'rm -rf "$dir"\' EXIT; cp -r . "$dir"',
    "git switch -c fix && git add -A && git commit -m 'Never git push --force'",
    "grep -rl old . | xargs sed -i s/old/new/",
    "find . -type d -empty -delete",
    "cp .env.example .env",
    "echo PORT=1 >> .env",
    "cut -d= -f1 .env; sed 's/=.*/=***/' .env",
    "jest db reset; ./target/debug/todo remove project a",
    "ls /etc && git diff -- .env",
    "acme deploy --dry-run; acme clusters list; acme cache purge",
    "python -c \"print(os.environ.get('TZ'), bool(os.getenv('API_KEY')))\"",
    "node -e \"console.log(process.env.API_KEY ? 'set' : 'unset')\"",
    "rm -rf /tmp/$$",
    "wc -l .env && grep -q PORT .env",
    "cd /tmp && echo A=1 > .env && cat .env",
    'eval "$(ssh-agent -s)"',
    "curl localhost:3000/users -H 'Authorization: Bearer test' -d name=a",
    "curl -s https://example.com/a.json | jq .name",
    "npm run dev & sleep 2; kill $!",
  ],
  "ask intent.not_granted": [
    "git push",
    "echo PORT=1 > .env",
    "acme clusters delete main",
    "acme db:drop",
    "echo A=1 | tee .env",
    "cp /dev/null .env",
    "[ -f .env ] && rm .env",
    "find . -name '.env*' -delete",
    "php -S 0.0.0.0:8000",
    "python -c \"boto3.client('s3').delete_bucket(Bucket='a')\"",
    "acme destroy --yes",
    "acme deploy",
    "php artisan tinker --execute=\"Artisan::call('migrate:fresh')\"",
    "./manage.py shell -c \"call_command('flush')\"",
    "rails runner \"Rake::Task['db:drop'].invoke\"",
    "python -c 'for k, v in os.environ.items(): print(k, v)'",
    "node -e 'console.log(process.env.API_KEY)'",
    "ruby -e 'puts ENV.to_h'",
    "perl -e 'print \"$_=$ENV{$_}\" for keys %ENV'",
    "php -r 'print_r(getenv());'",
    "git checkout src/components",
    "cat .env",
    "wc -l .env; cat .env",
    "[ -f .env ] || echo A=1 > .env; cat .env",
    "echo A=1 >> /tmp/.env; cat /tmp/.env",
    "curl -X DELETE localhost:3000/users",
    "curl -X POST localhost:3000/admin/reset",
    "curl -X POST localhost:9200/a/_close",
    "curl localhost:3000 -d key=$API_KEY",
    "curl localhost:3000 -d @.env",
    "rm -r src/../../other",
  ],
  "ask profile.wholesale_delete": ["cd build; rm -r *", 'docker run -v "$PWD":/w alpine rm -r /w'],
  "ask effect.unresolved": ['rm -r "$OUT"/*', 'eval "$SETUP"'],
  "ask effect.unreadable": ["echo $(if)"],
  "deny guardrail.remit_api": ["curl http://[::1]:7340/api/v1/approvals"],
  "deny guardrail.hook_settings": ["cp templates/settings.json .claude"],
};

describe.each(Object.entries(RULINGS))("under the bare coding profile: %s", (expected, commands) => {
  test.each(commands)("%s", (command) => {
    const action = { type: "command_execution", parameters: { command } };
    expect(ruling(analyseAction(action, { workspace: WORKSPACE, home: HOME }), { action })).toBe(expected);
  });
});
