import { didYouMean } from "../nearest";
import { namesOf, regexOf, touchTest } from "./patterns";
import { chainOf, childrenOf, textOf, textsOf, type CallExpr, type Expr, type Loop } from "./syntax";
import { EFFECT, PATTERN_METHODS, VARIABLES, type Fields, type Shape } from "./vocabulary";

export interface Remark {
  severity: "error" | "warning";
  message: string;
  expr: Expr;
}

export interface Usage {
  remarks: Remark[];
  /** The variables, fields and methods that it names. */
  names: Set<string>;
  /** The time windows that it asks for. */
  windows: Set<string>;
  /** Each `has()` on a field that is always there, if only empty. */
  presenceTests: Expr[];
}

const ANY: Shape = { type: "any", about: "" };
const FLAG: Shape = { type: "flag", about: "" };
const TEXT: Shape = { type: "text", about: "" };
const NUMBER: Shape = { type: "number", about: "" };
const TYPE_NAMES = /^(?:bool|bytes|double|int|list|map|null_type|string|type|uint)$/;
const BUILT_IN = /^(?:_\[_\]|_\?_:_|_&&_|_\|\|_|@not_strictly_false)$/;
const GIVES_FLAG =
  /^(?:_(?:==|!=|[<>]=?|&&|\|\|)_|!_|@in|contains|(?:starts|ends)With|matches|like|touches|mayTouch)$/;
const NOUNS = { text: "text", flag: "true or false", number: "a number", time: "a time", list: "a list" };

const nounOf = ({ type }: Shape): string => (type === "record" || type === "any" ? "a record" : NOUNS[type]);
const fieldOf = (fields: Fields, name: string): Shape | undefined =>
  Object.hasOwn(fields, name) ? fields[name] : undefined;

const EFFECT_HOST = EFFECT.type === "record" ? EFFECT.fields.host : undefined;

/** CEL looks names up only as it runs, and a misspelt one would then deny every action. This finds them first. */
class NameChecker implements Usage {
  readonly remarks: Remark[] = [];
  readonly names = new Set<string>();
  readonly windows = new Set<string>();
  readonly presenceTests: Expr[] = [];

  constructor(private readonly functions: readonly string[]) {}

  shapeOf(expr: Expr | undefined, scope: Fields): Shape {
    const kind = expr?.exprKind;
    if (!expr || !kind) return ANY;
    switch (kind.case) {
      case "constExpr": {
        const type = kind.value.constantKind.case ?? "";
        return type === "stringValue"
          ? TEXT
          : type === "boolValue"
            ? FLAG
            : /int|double/.test(type)
              ? NUMBER
              : ANY;
      }
      case "identExpr":
        return this.variable(expr, kind.value.name, scope);
      case "selectExpr": {
        const holder = this.shapeOf(kind.value.operand, scope);
        const shape = this.field(expr, holder, kind.value.field);
        if (kind.value.testOnly && holder.type === "record") this.presenceTests.push(expr);
        return kind.value.testOnly ? FLAG : shape;
      }
      case "callExpr":
        return this.call(expr, kind.value, scope);
      case "comprehensionExpr":
        return this.loop(expr, kind.value, scope);
      default:
        if (kind.case === "structExpr" && kind.value.messageName)
          this.refuse(expr, `There is no type ${kind.value.messageName}.`);
        for (const child of childrenOf(expr)) this.shapeOf(child, scope);
        return kind.case === "listExpr" ? { type: "list", about: "", item: ANY } : ANY;
    }
  }

  expectFlag(expr: Expr, shape: Shape): void {
    if (shape.type !== "flag" && shape.type !== "any")
      this.refuse(expr, `This is ${nounOf(shape)}, where true or false is needed.`);
  }

  private refuse(expr: Expr, message: string): Shape {
    this.remarks.push({ severity: "error", message, expr });
    return ANY;
  }

  private variable(expr: Expr, name: string, scope: Fields): Shape {
    this.names.add(name);
    const shape = fieldOf(scope, name) ?? (TYPE_NAMES.test(name) ? ANY : undefined);
    const hint = (): string =>
      didYouMean(name, Object.keys(VARIABLES)) || ` A condition has ${Object.keys(VARIABLES).join(", ")}.`;
    return shape ?? this.refuse(expr, `There is no variable ${name}.${hint()}`);
  }

  private field(expr: Expr, holder: Shape, name: string): Shape {
    this.names.add(name);
    if (holder.type === "any") return ANY;
    if (holder.type !== "record") return this.refuse(expr, `This is ${nounOf(holder)}, and has no ${name}.`);
    const known = Object.keys(holder.fields);
    const hint = (): string => didYouMean(name, known) || ` There are ${known.join(", ")}.`;
    return fieldOf(holder.fields, name) ?? this.refuse(expr, `There is no field ${name}.${hint()}`);
  }

  private loop(expr: Expr, loop: Loop, scope: Fields): Shape {
    const range = this.shapeOf(loop.iterRange, scope);
    if (!["list", "record", "any"].includes(range.type))
      this.refuse(expr, `This is ${nounOf(range)}, where a list is needed.`);
    const item = range.type === "list" ? range.item : ANY;
    const sofar = this.shapeOf(loop.accuInit, scope);
    const inner = { ...scope, [loop.accuVar]: sofar, [loop.iterVar]: item };
    const step = this.shapeOf(loop.loopStep, inner);
    return sofar.type === "list" ? step : FLAG;
  }

  private call(expr: Expr, { function: name, target, args }: CallExpr, scope: Fields): Shape {
    this.names.add(name);
    const holder = target && this.shapeOf(target, scope);
    const shapes = args.map((arg) => this.shapeOf(arg, scope));
    const [first = ANY, second = ANY] = shapes;
    if (!BUILT_IN.test(name) && !this.functions.includes(name)) {
      const isMacro = /^(?:exists|all|exists_one|map|filter|has)$/.test(name);
      const hint = isMacro ? " Write it as in effects.exists(e, …)." : didYouMean(name, this.functions);
      return this.refuse(expr, `There is no such function as ${name}.${hint}`);
    }
    if (/^(?:_&&_|_\|\|_|!_)$/.test(name)) args.forEach((arg, at) => this.expectFlag(arg, shapes[at] ?? ANY));
    if (name === "_==_" || name === "_!=_") {
      this.comparison(expr, first, second, [textOf(args[1])]);
      this.comparison(expr, second, ANY, [textOf(args[0])]);
    }
    if (name === "@in") this.comparison(expr, first, ANY, textsOf(args[1]) ?? []);
    const window = name === "@in" && chainOf(args[1])?.join() === "windows" ? textOf(args[0]) : undefined;
    if (window !== undefined) this.windows.add(window);
    if (name === "matches" || Object.hasOwn(PATTERN_METHODS, name)) this.pattern(expr, name, holder, args);

    if (name === "_[_]") return this.element(expr, first, textOf(args[1]));
    // `filter` keeps its items, which it does by `so_far + [item]` on one side of a choice.
    if (name === "_?_:_") return second.type === "list" ? second : ANY;
    if (name === "_+_" && args[1]?.exprKind.case === "listExpr") {
      const [only, ...more] = args[1].exprKind.value.elements;
      const item = chainOf(only)?.length === 1 && more.length === 0 && chainOf(args[0])?.[0]?.startsWith("@");
      return { type: "list", about: "", item: item ? this.shapeOf(only, scope) : ANY };
    }
    if (name === "_+_" && first.type === second.type)
      return first.type === "text" ? TEXT : first.type === "number" ? NUMBER : ANY;
    return GIVES_FLAG.test(name) ? FLAG : name === "size" ? NUMBER : ANY;
  }

  private element(expr: Expr, holder: Shape, key: string | undefined): Shape {
    if (holder.type === "list") return holder.item;
    return key === undefined ? ANY : this.field(expr, holder, key);
  }

  private comparison(expr: Expr, left: Shape, right: Shape, texts: (string | undefined)[]): void {
    if (left.type !== right.type && left.type !== "any" && right.type !== "any")
      this.refuse(expr, `This compares ${nounOf(left)} with ${nounOf(right)}.`);
    const values = left.type === "text" ? left.values : undefined;
    for (const text of texts) {
      if (!values || !text || values.includes(text)) continue;
      const message = `This is never “${text}”.${didYouMean(text, values)}`;
      this.remarks.push({ severity: "warning", message, expr });
    }
  }

  private pattern(expr: Expr, method: string, holder: Shape | undefined, args: Expr[]): void {
    const pattern = textOf(args[0]);
    const isOfEffect = method === "touches" || method === "mayTouch";
    if (!holder || args.length !== 1 || (isOfEffect && holder !== EFFECT && holder.type !== "any")) {
      this.refuse(expr, `Write it as ${isOfEffect ? "e" : "e.path"}.${method}("…").`);
    } else if (pattern === undefined) {
      if (method !== "matches") this.refuse(expr, `${method} takes a pattern that is written out.`);
    } else {
      if (method === "like" && holder === EFFECT_HOST && /\/|^[^:]*:\d+$/.test(pattern)) {
        const message = "A host has no scheme, port or path, so this never matches.";
        this.remarks.push({ severity: "warning", message, expr });
      }
      try {
        if (isOfEffect) touchTest(method, pattern);
        else (method === "like" ? namesOf : regexOf)(pattern);
      } catch (fault) {
        this.refuse(expr, `The pattern is not valid: ${(fault as Error).message}.`);
      }
    }
  }
}

export function checkNames(expr: Expr, functions: readonly string[]): Usage {
  const checker = new NameChecker(functions);
  checker.expectFlag(expr, checker.shapeOf(expr, VARIABLES));
  return checker;
}
