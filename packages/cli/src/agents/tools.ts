// The tools of `gametask mcp`. Each is a command, or a call of the code that a command calls.

import {
  OPERATIONS,
  type Operation,
  operationSchema,
  operationsHelp,
  RULE_LANGUAGE_HELP,
  STEP_HELP,
} from '@gametask/core/engine';
import * as z from 'zod';
import { huntOnce } from './hunt.ts';
import type { Investigator } from './investigator.ts';
import { type Answer, gameShape, huntShape, routeShape, startShape } from './requests.ts';
import { verifyPatch, verifyShape } from './verify.ts';

/** `investigator` holds the game between calls. `command` gives the output of `gametask` with these arguments. */
export interface ToolContext {
  investigator: Investigator;
  command(...args: string[]): Promise<Answer>;
}

export interface Tool {
  description: string;
  input: z.ZodRawShape;
  /** It gets a process of its own, and the investigation's game is closed first, since two may not run at once. */
  isFresh?: boolean;
  run(input: never, context: ToolContext): Promise<Answer>;
}

function tool<Shape extends z.ZodRawShape>(
  description: string,
  input: Shape,
  run: (input: z.output<z.ZodObject<Shape>>, context: ToolContext) => Promise<Answer>,
  isFresh = false,
): Tool {
  return { description, input, run, isFresh };
}

function operationTool(op: keyof typeof OPERATIONS, description: string = OPERATIONS[op].help): Tool {
  return tool(description, OPERATIONS[op].fields.shape, (input, { investigator }) =>
    investigator.run([{ op, ...input } as Operation]),
  );
}

function flags(options: Record<string, unknown>): string[] {
  return Object.entries(options).flatMap(([name, value]) => {
    if (value === undefined || value === false) return [];
    return value === true
      ? `--${name}`
      : `--${name}=${typeof value === 'string' && name !== 'setup' ? value : JSON.stringify(value)}`;
  });
}

const MOVES = ['back', 'restart', 'reach', 'force', 'reload'] as const;

export const TOOLS: Record<string, Tool> = {
  doctor: tool(
    "Check a game's definition by playing a few actions. Use it after writing or changing one.",
    gameShape,
    ({ file, ...options }, { command }) => command('doctor', ...flags(options), '--', ...(file ? [file] : [])),
    true,
  ),
  start: tool(
    'Start an investigation of a game at step #0, and show its state and actions. The other tools go on from there, with the code as it is at each call.',
    startShape,
    (start, { investigator }) => investigator.start(start),
    true,
  ),
  play: tool(
    `Play many steps in one call, under the game's oracles and rules. Shows each numbered step with its exact changes. Conditions are JavaScript. Items:\n${STEP_HELP}\n${operationsHelp(MOVES)}`,
    { plan: z.array(operationSchema(MOVES)).min(1) },
    ({ plan }, { investigator }) => investigator.run(plan),
  ),
  inspect: operationTool('inspect'),
  search: operationTool(
    'search',
    'search the docs and sources. Sentences come with the numbers that "rules" and "report" take',
  ),
  screenshot: operationTool('screenshot'),
  route: tool(
    'Keep the line of play to the current step as a route, which a task then replays with no model.',
    routeShape,
    ({ out, force }, { investigator }) => investigator.saveRoute(out, force),
  ),
  rules: tool(
    `Propose, accept or remove rules. With no input, a search tries them all, and says which sentences of the docs are untested. An accepted rule fails tests. "sentence" quotes the docs. ${OPERATIONS.rule.help}.\n${RULE_LANGUAGE_HELP}`,
    {
      propose: z.array(OPERATIONS.rule.fields).optional(),
      accept: z.array(z.string()).optional().describe('ids, or "held" for all that applied and were never broken'),
      remove: z.array(z.string()).optional(),
    },
    async ({ propose = [], accept = [], remove = [] }, { investigator, command }) => {
      const answers: Answer[] = [];
      const ids = accept.filter((id) => id !== 'held');
      if (propose.length > 0) answers.push(await investigator.run(propose.map((rule) => ({ op: 'rule', ...rule }))));
      if (accept.length > 0)
        answers.push(await command('rules', 'accept', ...flags({ held: ids.length < accept.length }), '--', ...ids));
      if (remove.length > 0) answers.push(await command('rules', 'remove', '--', ...remove));
      // It would save its own copy of the proposals over what has just been changed.
      if (propose.length === 0 || answers.length > 1) await investigator.close();
      if (answers.length === 0) {
        const { file, game, seed, setup } = await investigator.started();
        answers.push(await command('rules', ...flags({ game, seed, setup }), '--', ...(file ? [file] : [])));
      }
      return {
        text: answers.map(({ text }) => text).join('\n'),
        exitCode: Math.max(...answers.map(({ exitCode = 0 }) => exitCode)),
      };
    },
  ),
  report: operationTool(
    'report',
    `Report ${OPERATIONS.report.help}. Code checks the claim, shrinks its repro and gives it an id.`,
  ),
  hunt: tool(
    'Search the game for crashes and broken rules, proposed ones included, and show each finding with its repro.',
    huntShape,
    async (request, { investigator }) =>
      huntOnce(request.file || request.game ? request : { ...(await investigator.started()), ...request }),
    true,
  ),
  triage: tool(
    'With no id, list the findings. "accept" is a known bug, "dismiss" no bug, "reopen" undoes either, and "withdraw" takes back a report of your own.',
    {
      id: z.string().optional(),
      decision: z.enum(['accept', 'dismiss', 'reopen', 'withdraw']).optional(),
      reason: z.string().optional().describe('needed to accept or dismiss'),
      fail: z.boolean().optional().describe('an accepted bug fails its test until it is fixed'),
      game: z.string().optional(),
    },
    async ({ id, decision, ...options }, { investigator, command }) => {
      if (!id && !decision) return command('triage');
      if (!id || !decision) return { text: 'A ruling needs both an id and a decision.', exitCode: 2 };
      if (decision === 'withdraw') return investigator.run([{ op: 'amend', id, withdraw: true }]);
      return command('triage', decision, ...flags(decision === 'reopen' ? { game: options.game } : options), '--', id);
    },
  ),
  verify: tool(
    "After a patch: is the finding's repro gone, do the tests still pass, and what else changed in the baseline?",
    verifyShape,
    verifyPatch,
    true,
  ),
};
