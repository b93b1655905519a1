// The tools of `gametask mcp`. Each calls the code that a command calls.

import {
  OPERATIONS,
  type Operation,
  operationSchema,
  operationsHelp,
  RULE_LANGUAGE_HELP,
  STEP_HELP,
} from '@gametask/core/engine';
import * as z from 'zod';
import { checkGame } from '../commands/doctor.ts';
import { tryRules } from '../commands/rules.ts';
import { listFindings, ruleOn } from '../commands/triage.ts';
import { acceptRules, removeRules } from '../rules/store.ts';
import { huntOnce } from './hunt.ts';
import type { Investigator } from './investigator.ts';
import { type Answer, gameShape, huntShape, routeShape, startShape } from './requests.ts';
import { verifyPatch, verifyShape } from './verify.ts';

interface Tool {
  description: string;
  input: z.ZodRawShape;
  /** It gets a process of its own, and the investigation's game is closed first, since two may not run at once. */
  isFresh?: boolean;
  run(input: never, investigator: Investigator): Promise<Answer>;
}

function tool<Shape extends z.ZodRawShape>(
  description: string,
  input: Shape,
  run: (input: z.output<z.ZodObject<Shape>>, investigator: Investigator) => Promise<Answer>,
  isFresh = false,
): Tool {
  return { description, input, run, isFresh };
}

function operationTool(op: keyof typeof OPERATIONS, description: string = OPERATIONS[op].help): Tool {
  return tool(description, OPERATIONS[op].fields.shape, (input, investigator) =>
    investigator.run([{ op, ...input } as Operation]),
  );
}

const RULINGS = { accept: 'accepted', dismiss: 'dismissed', reopen: undefined } as const;
const MOVES = ['back', 'restart', 'reach', 'force', 'reload'] as const;

export const TOOLS: Record<string, Tool> = {
  doctor: tool(
    "Check a game's definition by playing a few actions. Use it after writing or changing one.",
    gameShape,
    async ({ file, ...choice }) => {
      const lines: string[] = [];
      const isWell = await checkGame(file, choice, (line) => lines.push(line));
      return { text: lines.join('\n'), exitCode: Number(!isWell) };
    },
    true,
  ),
  start: tool(
    'Start an investigation of a game at step #0, and show its state and actions. The other tools go on from there, with the code as it is at each call.',
    startShape,
    (start, investigator) => investigator.start(start),
    true,
  ),
  play: tool(
    `Play many steps in one call, under the game's oracles and rules. Shows each numbered step with its exact changes. Conditions are JavaScript. Items:\n${STEP_HELP}\n${operationsHelp(MOVES)}`,
    { plan: z.array(operationSchema(MOVES)).min(1) },
    ({ plan }, investigator) => investigator.run(plan),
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
    ({ out, force }, investigator) => investigator.saveRoute(out, force),
  ),
  rules: tool(
    `Propose, accept or remove rules. With no input, a search tries them all, and says which sentences of the docs are untested. An accepted rule fails tests. "sentence" quotes the docs. ${OPERATIONS.rule.help}.\n${RULE_LANGUAGE_HELP}`,
    {
      propose: z.array(OPERATIONS.rule.fields).optional(),
      accept: z.array(z.string()).optional().describe('ids, or "held" for all that applied and were never broken'),
      remove: z.array(z.string()).optional(),
    },
    async ({ propose = [], accept = [], remove = [] }, investigator) => {
      const texts: string[] = [];
      const ids = accept.filter((id) => id !== 'held');
      if (propose.length > 0)
        texts.push((await investigator.run(propose.map((rule) => ({ op: 'rule', ...rule })))).text);
      // It would save its own copy of the proposals over what is changed next.
      if (propose.length === 0 || accept.length + remove.length > 0) await investigator.close();
      if (accept.length > 0) texts.push(await acceptRules(ids, { held: ids.length < accept.length }));
      if (remove.length > 0) texts.push(await removeRules(remove));
      if (texts.length > 0) return { text: texts.join('\n') };
      const { file, ...choice } = await investigator.started();
      const { text, error, exitCode } = await tryRules(file, choice);
      return { text: error ? `${text}\nError: ${error}` : text, exitCode };
    },
  ),
  report: operationTool(
    'report',
    `Report ${OPERATIONS.report.help}. Code checks the claim, shrinks its repro and gives it an id.`,
  ),
  hunt: tool(
    'Search the game for crashes and broken rules, proposed ones included, and show each finding with its repro.',
    huntShape,
    async (request, investigator) =>
      huntOnce(request.file || request.game ? request : { ...(await investigator.started()), ...request }),
    true,
  ),
  triage: tool(
    'With no id, list the findings. "accept" is a known bug, "dismiss" no bug, "reopen" undoes either, and "withdraw" takes back a suspicion, with the proposed rule behind it. For a duplicate, give "sameAs" instead, which keeps its rule.',
    {
      id: z.string().optional(),
      decision: z.enum(['accept', 'dismiss', 'reopen', 'withdraw']).optional(),
      sameAs: z.string().optional().describe('the finding whose bug this one shows again'),
      reason: z.string().optional().describe('needed to accept or dismiss'),
      fail: z.boolean().optional().describe('an accepted bug fails its test until it is fixed'),
      game: z.string().optional(),
    },
    async ({ id, decision, sameAs, ...options }, investigator) => {
      if (id && sameAs) return investigator.run([{ op: 'amend', id, sameAs }]);
      if (!id && !decision) return { text: await listFindings() };
      if (!id || !decision) return { text: 'A ruling needs both an id and a decision.', exitCode: 2 };
      if (decision === 'withdraw') return investigator.run([{ op: 'amend', id, withdraw: true }]);
      return { text: await ruleOn(id, RULINGS[decision], options) };
    },
  ),
  verify: tool(
    "After a patch: is the finding's repro gone, do the tests still pass, and what else changed in the baseline?",
    verifyShape,
    verifyPatch,
    true,
  ),
};
