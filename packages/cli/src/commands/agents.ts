import { join, relative } from 'node:path';
import { parseOrExplain, printable, redact, writeStored } from '@gametask/core/base';
import { OPERATIONS, type Operation, operationSchema, resolveSettings, STEP_HELP } from '@gametask/core/engine';
import { Command } from 'commander';
import * as z from 'zod';
import { huntOnce } from '../agents/hunt.ts';
import { Investigator } from '../agents/investigator.ts';
import { type Answer, huntShape, routeShape, startShape } from '../agents/requests.ts';
import { verifyPatch, verifyShape } from '../agents/verify.ts';

export function mcp(): Command {
  return new Command('mcp')
    .description('serve the tools of a coding agent over MCP, on stdio')
    .action(async () => (await import('../agents/server.ts')).serveMcp());
}

export function hunt(): Command {
  const description = 'search a game for crashes and broken rules, proposed ones included';
  return commandFrom('hunt', description, huntShape, huntOnce, '[file]');
}

export function verify(): Command {
  const description = 'after a patch: is the repro gone, do the tests pass, and what else changed in the baseline?';
  return commandFrom('verify', description, verifyShape, verifyPatch, '<finding>');
}

export function investigate(): Command {
  const command = new Command('investigate').description('play, inspect, write rules and report, a command at a time');
  const investigator = new Investigator();
  const add = <Shape extends z.ZodRawShape>(
    ...[name, description, shape, run, argument]: Parameters<typeof commandFrom<Shape>>
  ): void => {
    command.addCommand(
      commandFrom(name, description, shape, (input) => run(input).finally(() => investigator.close()), argument),
    );
  };
  const names = Object.keys(OPERATIONS) as (keyof typeof OPERATIONS)[];
  const item = z.preprocess(
    (text) => (String(text).startsWith('{') ? jsonOrText(String(text)) : text),
    operationSchema(names),
  );
  add('start', 'begin at step #0, and show the game', startShape, (start) => investigator.start(start), '[file]');
  add(
    'play',
    `take steps, or any of the operations below as JSON\n${STEP_HELP}`,
    { plan: z.array(item) },
    ({ plan }) => investigator.run(plan),
    '<plan...>',
  );
  for (const op of names)
    add(op, OPERATIONS[op].help, OPERATIONS[op].fields.shape, (input) =>
      investigator.run([{ op, ...input } as Operation]),
    );
  add(
    'route',
    'keep the line of play as a route',
    routeShape,
    ({ out, force }) => investigator.saveRoute(out, force),
    '<out>',
  );
  return command;
}

/** A command with an option for each field of a tool's input, but for the one that is its `argument`. */
function commandFrom<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  run: (input: z.output<z.ZodObject<Shape>>) => Promise<Answer>,
  argument?: string,
): Command {
  const command = new Command(name).description(description);
  const positional = argument?.replace(/\W/g, '');
  for (const [field, schema] of Object.entries(shape as unknown as Record<string, z.ZodType>)) {
    const inner = schema instanceof z.ZodOptional ? schema.unwrap() : schema;
    if (argument && field === positional) command.argument(argument, schema.description);
    else if (inner instanceof z.ZodBoolean) command.option(`--${field}`, schema.description);
    else if (inner instanceof z.ZodArray) command.option(`--${field} <values...>`, schema.description);
    else
      command.option(`--${field} <value>`, schema.description ?? '', (text) =>
        inner instanceof z.ZodString ? text : jsonOrText(text),
      );
  }
  return command.action(async () => {
    const given = { ...command.opts(), ...(positional && { [positional]: command.processedArgs[0] }) };
    const { text, images = [], exitCode } = await run(parseOrExplain(z.object(shape), given, name, 'settings'));
    console.log(printable(redact(text)));
    for (const [index, png] of images.entries()) {
      const file = join((await resolveSettings(undefined, {}, {})).outputDir, `picture-${index + 1}.png`);
      writeStored(file, png);
      console.log(`Picture ${index + 1} is in ${relative('.', file)}.`);
    }
    process.exitCode = exitCode;
  });
}

function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
