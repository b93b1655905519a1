// The one-line changes that can be made to the functions of a source file.
import ts from 'typescript';

export interface Mutation {
  start: number;
  end: number;
  line: number;
  replacement: string;
}

const OPERATORS = new Map(
  Object.entries({
    '<': ['<=', '>='],
    '<=': ['<', '>'],
    '>': ['>=', '<='],
    '>=': ['>', '<'],
    '===': ['!=='],
    '!==': ['==='],
    '+': ['-'],
    '-': ['+'],
    '*': ['/'],
    '/': ['*'],
    '%': ['*'],
    '+=': ['-='],
    '-=': ['+='],
    '&&': ['||'],
    '||': ['&&'],
  }),
);
const METHODS = new Map(Object.entries({ min: 'max', max: 'min', floor: 'ceil', some: 'every', every: 'some' }));

/** Leaves alone the switches of the planted bugs, and the code that only runs when one is on. */
export function mutationsOf(source: string, bugNames: string[]): Mutation[] {
  const file = ts.createSourceFile('game.ts', source, ts.ScriptTarget.Latest, true);
  const mutations: Mutation[] = [];
  const isBugName = (node: ts.Node): boolean => ts.isStringLiteral(node) && bugNames.includes(node.text);
  const namesBug = (node: ts.Node): boolean => isBugName(node) || (ts.forEachChild(node, namesBug) ?? false);

  /** What a condition comes to in the healthy build, if the switches alone decide it. */
  function whenHealthy(node: ts.Node): boolean | undefined {
    if (ts.isCallExpression(node)) return node.arguments.some(isBugName) ? false : undefined;
    if (ts.isParenthesizedExpression(node)) return whenHealthy(node.expression);
    if (isNegation(node)) {
      const inner = whenHealthy(node.operand);
      return inner === undefined ? undefined : !inner;
    }
    if (!ts.isBinaryExpression(node) || !['&&', '||'].includes(node.operatorToken.getText())) return undefined;
    const decisive = node.operatorToken.getText() === '||';
    return [node.left, node.right].some((side) => whenHealthy(side) === decisive) ? decisive : undefined;
  }

  function visit(node: ts.Node, inFunction: boolean): void {
    if (ts.isTypeNode(node) || whenHealthy(node) !== undefined) return;
    for (const [target, replacement] of inFunction ? replacementsFor(node) : []) {
      if (namesBug(ts.isBinaryExpression(node) ? node : target)) continue;
      const start = target.getStart();
      mutations.push({ start, end: target.end, line: file.getLineAndCharacterOfPosition(start).line + 1, replacement });
    }
    const [condition, ifTrue, ifFalse] = branchesOf(node);
    const taken = condition && whenHealthy(condition);
    ts.forEachChild(node, (child) => {
      const isDead = taken !== undefined && child === (taken ? ifFalse : ifTrue);
      if (!isDead) visit(child, inFunction || ts.isFunctionLike(node));
    });
  }

  visit(file, false);
  return mutations;
}

function isNegation(node: ts.Node): node is ts.PrefixUnaryExpression {
  return ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken;
}

/** The condition, and what runs if it holds and if not. */
function branchesOf(node: ts.Node): (ts.Node | undefined)[] {
  if (ts.isIfStatement(node)) return [node.expression, node.thenStatement, node.elseStatement];
  return ts.isConditionalExpression(node) ? [node.condition, node.whenTrue, node.whenFalse] : [];
}

function replacementsFor(node: ts.Node): [ts.Node, string][] {
  const [condition] = branchesOf(node);
  if (condition) return ['true', 'false'].map((text) => [condition, text]);
  if (ts.isBinaryExpression(node)) {
    return (OPERATORS.get(node.operatorToken.getText()) ?? []).map((text) => [node.operatorToken, text]);
  }
  if (ts.isPropertyAccessExpression(node) && ts.isCallExpression(node.parent) && node.parent.expression === node) {
    const other = METHODS.get(node.name.text);
    return other ? [[node.name, other]] : [];
  }
  if (ts.isExpressionStatement(node)) return [[node, ';']];
  if (isNegation(node)) return [[node, node.operand.getText()]];
  if (ts.isNumericLiteral(node)) return [[node, String(Number(node.text) + 1)]];
  if (node.kind === ts.SyntaxKind.TrueKeyword) return [[node, 'false']];
  return node.kind === ts.SyntaxKind.FalseKeyword ? [[node, 'true']] : [];
}
