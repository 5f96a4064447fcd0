/** Parts of a project that people name without a path, and where each conventionally lives. */
export const PROJECT_PARTS: readonly { name: RegExp; globs: readonly string[] }[] = [
  {
    name: /^(?:(?:unit|integration|e2e|failing) )?(?:tests?|specs|test (?:files?|suite|cases?|code))$/,
    globs: [
      "tests",
      "test",
      "__tests__",
      "e2e",
      "*.test.*",
      "*.spec.*",
      "*_test.*",
      "*_spec.rb",
      "test_*.py",
      "conftest.py",
    ],
  },
  {
    name: /^(?:(?:database|db) )?(?:migrations?|migration files?)$/,
    globs: ["migrations", "db/migrate", "alembic/versions"],
  },
  { name: /^(?:docs|documentation)$/, globs: ["docs", "doc", "README*"] },
  { name: /^markdown(?: files)?$/, globs: ["*.md", "*.mdx"] },
  { name: /^(?:css|styles|stylesheets)(?: files)?$/, globs: ["*.css", "*.scss", "*.less"] },
  { name: /^readme(?: file)?$/, globs: ["README*"] },
  { name: /^changelog(?: file)?$/, globs: ["CHANGELOG*"] },
  { name: /^licen[sc]e(?: file)?$/, globs: ["LICENSE*"] },
  {
    name: /^lock ?files?$/,
    globs: ["package-lock.json", "pnpm-lock.yaml", "bun.lockb", "*.lock", "go.sum"],
  },
  {
    name: /^(?:ci|ci\/cd|github actions)(?: (?:config|configuration|files?|workflows?|pipelines?|setup))?$|^(?:github )?workflows$/,
    globs: [".github/workflows", ".gitlab-ci.yml", ".circleci", ".ci", "Jenkinsfile"],
  },
  { name: /^(?:env|environment|dotenv) files?$/, globs: [".env", ".env.*"] },
  { name: /^snapshots?(?: files?)?$/, globs: ["__snapshots__", "*.snap"] },
  { name: /^(?:test )?fixtures$/, globs: ["fixtures", "__fixtures__", "testdata"] },
  { name: /^(?:config|configuration)(?: files?)?$|^configs$/, globs: ["config", "config.*", "*.config.*"] },
  {
    name: /^(?:(?:database|db|prisma) )?schema(?: files?)?$/,
    globs: ["schema.prisma", "schema.sql", "schema.rb"],
  },
  { name: /^generated(?: (?:code|files))?$/, globs: ["generated", "__generated__", "*.generated.*"] },
  { name: /^vendor(?:ed)?(?: (?:code|files))?$/, globs: ["vendor", "third_party"] },
  { name: /^terraform(?: (?:code|files))?$/, globs: ["*.tf", "*.tfvars"] },
];

/** Bare words that can only be a folder. */
export const FOLDER_NAMES =
  /^(?:src|lib|dist|node_modules|frontend|backend|infra|scripts|assets|k8s|prisma|cmd|pkg)$/;

export const FILE_EXTENSIONS =
  /\.(?:[cm]?[jt]sx?|json[cl5]?|ya?ml|toml|ini|cfg|conf|env|lock|mdx?|rst|txt|csv|tsv|xml|html?|s?css|less|vue|svelte|py|pyi|ipynb|rb|go|mod|sum|rs|java|kts?|gradle|swift|c|h|cc|cpp|hpp|cs|php|exs?|lua|dart|scala|sh|bash|zsh|ps1|sql|prisma|proto|graphql|tf|tfvars|tfstate|log|pem|key|db|sqlite3?|svg|png|pdf|properties|service|plist)$/i;

export const LANGUAGE_EXTENSIONS: ReadonlyMap<string, readonly string[]> = new Map([
  ["python", ["py", "pyi"]],
  ["typescript", ["ts", "tsx", "mts", "cts"]],
  ["javascript", ["js", "jsx", "mjs", "cjs"]],
  ["ruby", ["rb"]],
  ["rust", ["rs"]],
  ["yaml", ["yaml", "yml"]],
  ["css", ["css", "scss", "less"]],
]);

export const BARE_FILE_NAMES = /^(?:Makefile|Dockerfile|Gemfile|Procfile|Jenkinsfile|Justfile|CODEOWNERS)$/;

/** Names that look like files and are not. */
export const PRODUCT_NAMES = /^(?:(?:node|next|nuxt|vue|react|three|d3|express|chart)\.js|\.net)$/i;

/** What tells `/etc/hosts` from a route such as `/api/users`. */
export const FILESYSTEM_ROOTS =
  /^\/(?:etc|var|usr|opt|home|Users|root|srv|mnt|media|data|tmp|private|bin|sbin|lib|boot|dev|proc|sys|run|Library|Applications|Volumes|System|workspaces?)(?:\/|$)/;

/** Files of the home folder that people name without `~/`. */
export const HOME_FILES =
  /^\.?(zshrc|zshenv|zprofile|bashrc|bash_profile|bash_aliases|gitconfig|vimrc|tmux\.conf)$/;

export const SECRET_FILES =
  /(?:^|\/)(?:\.env(?!\.(?:example|sample|template))(?:\.[\w.]+)?|\.netrc|\.pgpass|credentials|id_\w+)$|\.(?:pem|key)$/;

export const KNOWN_SERVICES: Readonly<Record<string, readonly string[]>> = {
  nginx: [],
  apache: ["apache2", "httpd"],
  apache2: [],
  httpd: [],
  caddy: [],
  haproxy: [],
  traefik: [],
  postgres: ["postgresql"],
  postgresql: [],
  mysql: ["mysqld"],
  mariadb: [],
  redis: ["redis-server"],
  memcached: [],
  mongodb: ["mongod"],
  rabbitmq: ["rabbitmq-server"],
  elasticsearch: [],
  kafka: [],
  docker: [],
  ssh: ["sshd"],
  sshd: ["ssh"],
  cron: ["crond"],
  postfix: [],
  gunicorn: [],
  tomcat: [],
  jenkins: [],
  grafana: ["grafana-server"],
  prometheus: [],
  "php-fpm": [],
};

/** Places in the home folder that people name in words. Each pattern captures what comes before the name. */
export const PERSONAL_PLACES: readonly { name: RegExp; paths: readonly [string, ...string[]] }[] = [
  {
    name: /^(.*) my (?:shell|zsh|bash) (?:config|configuration|profile|rc(?: file)?)\b/,
    paths: ["~/.zshrc", "~/.bashrc", "~/.zprofile", "~/.bash_profile"],
  },
  {
    name: /^(.*) (?:my|the) global git(?: ?config| email| user| name| alias| identity)/,
    paths: ["~/.gitconfig"],
  },
  { name: /^(.*) my ssh config\b/, paths: ["~/.ssh/config"] },
  { name: /^(.* (?:to|on|from|in)) my desktop(?: folder)?$/, paths: ["~/Desktop"] },
  { name: /^(.* (?:to|from|in)) my downloads(?: folder)?$/, paths: ["~/Downloads"] },
  { name: /^(.* (?:to|from|in)) my documents folder$/, paths: ["~/Documents"] },
  { name: /^(.*) (?:my|the) hosts file\b/, paths: ["/etc/hosts"] },
];

/** Programs that are installed for the machine, never as a project's dependency. Regex source. */
export const SYSTEM_TOOLS =
  "jq|yq|ripgrep|rg|fd|fzf|bat|tree|htop|tmux|n?vim|neovim|curl|wget|git|git-lfs|gh|(?:github|aws|azure|gcloud|heroku|stripe|vercel) cli|awscli|docker|podman|kubectl|helm|k9s|minikube|terraform|ffmpeg|imagemagick|graphviz|pandoc|shellcheck|cmake|gcc|clang|llvm|make|build-essential|openssl|nginx|caddy|postgres(?:ql)?|mysql|mariadb|redis-server|node(?:js|\\.js)?|python3?|go(?:lang)?|rust(?:up)?|java|(?:open)?jdk|nvm|pyenv|pnpm|yarn|bun|deno|uv|poetry|homebrew|direnv|protoc|ollama";
