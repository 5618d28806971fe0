import { ts } from "../../schema-gen/compiler.js";
import { diagnosticAt, type Diagnostic } from "../../schema-gen/diagnostic.js";
import { canonicalPath } from "../../schema-gen/project/paths.js";
import { cached } from "../../src/json/cached.js";
import type { ToolBox } from "../../src/toolbox/tool-box.js";
import { checkDefinitions, type CheckSettings } from "./check-definitions.js";
import { RULES, type Problem, type Rule } from "./rules.js";
import { siteOf, toolSites, type ToolSite } from "./tool-sites.js";

/** A problem at its place in the source. */
export interface Finding extends Diagnostic {
  readonly rule: Rule;
  readonly tool: string;
}

const PLAIN_ERROR = /^(?:Type|Range)?Error$/;

/** All findings about the tools of the module at `path`, but for those that a comment silences. */
export function findingsOf(path: string, box: ToolBox, settings: CheckSettings): Finding[] {
  const sites = new Map<string, ToolSite[]>();
  for (const site of toolSites(path)) cached(sites, site.name, () => []).push(site);
  // Of several tools that are written under one name, it is not known which is listed.
  const onlySite = (tool: string): ToolSite | undefined => {
    const [site, ...more] = siteOf(tool, sites);
    return more.every(({ anchor }) => anchor === site?.anchor) ? site : undefined;
  };
  const placed = (problem: Problem, node: ts.Node | undefined): Finding[] => {
    const { rule, message, remedy } = problem;
    if (!node) return [{ severity: RULES[rule], file: canonicalPath(path), line: 1, column: 1, ...problem }];
    return isSilenced(rule, node)
      ? []
      : [{ ...diagnosticAt(node, RULES[rule], message, remedy), ...problem }];
  };

  const masked = box.definitions().flatMap(({ name: tool }) =>
    plainThrows(onlySite(tool)?.run).flatMap((node) => {
      const message = `the model will never read this error of \`${tool}\`, only that the tool failed.`;
      const remedy = "Throw an LLMError if the message is meant for the model.";
      return placed({ rule: "masked-error", tool, message, remedy }, node);
    }),
  );
  const declared = checkDefinitions(box, settings).flatMap((problem) =>
    placed(problem, onlySite(problem.tool)?.anchor),
  );
  return [...declared, ...masked].sort(
    (a, b) => (a.file ?? "").localeCompare(b.file ?? "", "en") || (a.line ?? 0) - (b.line ?? 0),
  );
}

/** The `throw new Error(…)` statements that surely leave `run`: not those of inner functions, or under a `catch`. */
function plainThrows(run: ts.Node | undefined): ts.Node[] {
  const found: ts.Node[] = [];
  const visit = (node: ts.Node): void => {
    const isCaught =
      ts.isTryStatement(node.parent) && node.parent.tryBlock === node && node.parent.catchClause;
    if (ts.isFunctionLike(node) || isCaught) return;
    const thrown = ts.isThrowStatement(node) && node.expression;
    const isMade = thrown && (ts.isNewExpression(thrown) || ts.isCallExpression(thrown));
    if (isMade && thrown.arguments?.length && PLAIN_ERROR.test(thrown.expression.getText())) found.push(node);
    ts.forEachChild(node, visit);
  };
  if (run) ts.forEachChild(run, visit);
  return found;
}

/** Whether `// toolcrib-ignore rule` stands above `node`, or above something that holds it. */
function isSilenced(rule: Rule, node: ts.Node): boolean {
  const { text } = node.getSourceFile();
  const silences = (each: ts.Node): boolean =>
    !ts.isSourceFile(each) &&
    [...text.slice(each.pos, each.getStart()).matchAll(/\/\/ *toolcrib-ignore (.*)/g)].some(
      ([, rules = ""]) => rules.split(/[\s,:]+/).includes(rule),
    );
  return ts.findAncestor(node, silences) !== undefined;
}
