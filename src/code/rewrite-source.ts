/**
 * The part of the worker's script that adds checks to the model's JavaScript, where QuickJS has no hook: a test of
 * truth or equality asks nothing of a promise, and a rejection that nobody handles is not reported. The functions
 * that it inserts are defined in slip-checks-source.ts. Every line keeps its number.
 */
export const REWRITE_SOURCE = String.raw`
const MAY_BE_PROMISE = /^(Identifier|(Member|Call|Chain|Assignment|Sequence|Logical|Conditional|Parenthesized)Expression)$/;
const EQUALITY = { "===": "__same(", "!==": "!__same(", "==": "__alike(", "!=": "!__alike(" };

function withChecks(source, tree) {
  const textOf = (node) => source.slice(node.start, node.end);
  const childrenOf = (node) => Object.values(node).flat().filter((child) => typeof child?.type === "string");

  // "if (!cache[id]) cache[id] = tools.get({ id })" and "if (saving) await saving" test a promise on purpose.
  function isKeptAsPromise(text, node) {
    const kept = node.type === "AssignmentExpression" ? node.left : /^(Await|Return)/.test(node.type) && node.argument;
    return (kept && textOf(kept) === text) || childrenOf(node).some((child) => isKeptAsPromise(text, child));
  }
  const needsCheck = (node, statement) => MAY_BE_PROMISE.test(node.type) && !isKeptAsPromise(textOf(node), statement);

  function isUsedAsValue(node, parent, grandparent) {
    if (parent.type === "LogicalExpression") return parent.operator !== "??" && node === parent.left;
    if (parent.type === "UnaryExpression") return parent.operator === "!";
    // The lookup itself would be caught too, but QuickJS gives it the line of an earlier statement.
    if (parent.type === "VariableDeclarator") return parent.id.type !== "Identifier" && node === parent.init;
    if (parent.type === "SpreadElement") return grandparent.type === "ObjectExpression";
    return node === (parent.type === "ForInStatement" ? parent.right : (parent.test ?? parent.discriminant));
  }

  function write(node, parent, statement) {
    if (/Statement$|Declaration$/.test(node.type)) statement = node;
    const children = childrenOf(node).sort((a, b) => a.start - b.start || b.end - a.end);
    const comparesPromise = node.operator in EQUALITY && children.every((side) => !isKeptAsPromise(textOf(side), statement));
    const isAsync = (fn) => fn?.async && !fn.generator;
    // An async function becomes a plain one around an async arrow, whose promise can be tracked.
    const hasAsyncWord = node.method || node.kind === "method" ? isAsync(node.value) : isAsync(node) && source.startsWith("async", node.start);
    let [text, at] = ["", node.start];
    for (const child of children) {
      // The key and the value of a shorthand property are the same text.
      if (child.start < at) continue;
      let [before, inner] = [source.slice(at, child.start), write(child, node, statement)];
      if (hasAsyncWord && at === node.start) before = before.replace("async", "");
      if (comparesPromise && child === node.right) before = "," + before.replace(/[^\n]/g, "");
      if (isAsync(node) && child === node.body) inner = "{return __track((async () => " + inner + ")())}";
      if (isUsedAsValue(child, node, parent) && needsCheck(child, statement)) inner = " __value(" + inner + ")";
      [text, at] = [text + before + inner, child.end];
    }
    text += source.slice(at, node.end);
    if (comparesPromise) return " " + EQUALITY[node.operator] + text + ")";
    return node.type === "NewExpression" && node.callee.name === "Promise" ? " __track(" + text + ")" : text;
  }
  return write(tree, tree, tree);
}
`;
