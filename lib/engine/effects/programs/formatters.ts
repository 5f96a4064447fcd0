import { asPattern, STAR } from "../marks";
import { looksLikeFile } from "../paths";
import { opaque, when, type Behaviour, type Program } from "./program";

/** Which files a folder holds is not known. Over the whole workspace, a tool's own settings choose them. */
export const rewritesFolder: Behaviour = (call) => {
  call.opaque();
  if (call.isWorkspace(".")) call.alter("sources");
  else call.write(STAR);
};

const rewritesNamedFiles: Behaviour = (call) => {
  call.opaque();
  for (const path of call.operands.length > 0 ? call.operands : ["."]) {
    if (looksLikeFile(path)) call.write(path.includes("*") ? asPattern(path) : path);
    else if (call.locate(path) === call.locate(".") || path.endsWith("...")) rewritesFolder(call);
    else if (path !== "-") call.write(`${path}/${STAR}`);
  }
};
const formatsUnlessChecking = when("--check --diff --check-only -c", opaque, rewritesNamedFiles);

export const FORMATTERS: Program[] = [
  {
    names: "biome",
    subcommands: { "format lint check": when("--write --fix --apply", rewritesNamedFiles, opaque) },
    examples: {
      "biome check --write": "opaque, alters sources",
      "cd web && biome format --write .": "opaque, write web/*",
    },
  },
  {
    names: "prettier eslint gofmt goimports rubocop stylelint clang-format",
    valued:
      "--config -c --ext --ignore-path --plugin --rule --parser --log-level --max-warnings --format -f --style -local",
    // To stylelint, `-i` names a file of paths to ignore.
    does: (call) =>
      when(
        call.name === "stylelint" ? "--fix" : "--write -w --fix -i -a -A --autocorrect --autocorrect-all",
        rewritesNamedFiles,
        opaque,
      )(call),
    examples: { "prettier --write src/a.ts": "opaque, write src/a.ts", "eslint src": "opaque" },
  },
  {
    names: "black isort rustfmt",
    valued: "-l --line-length --config --profile --edition",
    does: formatsUnlessChecking,
    examples: { "black tests": "opaque, write tests/*" },
  },
  {
    names: "ruff",
    valued: "--config --select --ignore --line-length",
    subcommands: { format: formatsUnlessChecking, check: when("--fix", rewritesNamedFiles, opaque) },
    examples: { "ruff format --check .": "opaque", "ruff check --fix a.py": "opaque, write a.py" },
  },
];
