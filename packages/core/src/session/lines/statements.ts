import { type AnyNode, type Program, parse } from 'acorn';
import { fullAncestor } from 'acorn-walk';

/** Where a statement, or one side of a condition, starts in a script. */
export interface CodePoint {
  offset: number;
  /** From 0. */
  line: number;
  column: number;
  /** Where the function that it belongs to ends, by which V8's report of that function is recognised. */
  functionEnd: number;
}

const NOT_RUN = new Set(['BlockStatement', 'EmptyStatement', 'FunctionDeclaration']);

/** What runs as a script loads is left out: in this thread it has run before anything was counted. */
export function codePointsIn(source: string): CodePoint[] {
  const points: CodePoint[] = [];
  const program = parseScript(source);
  const wrapper = wrapperOf(program);
  fullAncestor(program, (node, _, ancestors) => {
    const parent = ancestors.at(-2);
    if (!parent || !node.loc || !startsRun(node, parent)) return;
    const owner = ancestors.findLast((above) => above !== node && above.type.includes('Function'));
    const { line, column } = node.loc.start;
    // A loader also puts its own helpers on the first line.
    if (!owner || owner === wrapper || (wrapper && line === 1)) return;
    points.push({ offset: node.start, line: line - 1, column, functionEnd: owner.end });
  });
  return points;
}

function parseScript(source: string): Program {
  const options = { ecmaVersion: 'latest', locations: true, allowReturnOutsideFunction: true } as const;
  try {
    return parse(source, { ...options, sourceType: 'module' });
  } catch {
    return parse(source, { ...options, sourceType: 'script' });
  }
}

function startsRun(node: AnyNode, parent: AnyNode): boolean {
  if (NOT_RUN.has(node.type)) return false;
  if (parent.type === 'ArrowFunctionExpression') return node === parent.body;
  if (parent.type === 'ConditionalExpression') return node !== parent.test;
  // A minifier joins statements with commas.
  if (parent.type === 'SequenceExpression') return node.type !== 'Literal';
  if (parent.type === 'LogicalExpression') return node === parent.right;
  return /(?:Statement|Declaration)$/.test(node.type);
}

/** Vitest and jiti make each module one function, which is the value of its script. */
function wrapperOf({ body }: Program): AnyNode | undefined {
  const last = body.findLast(({ type }) => type !== 'EmptyStatement');
  return last?.type === 'ExpressionStatement' && last.expression.type.includes('Function')
    ? last.expression
    : undefined;
}
