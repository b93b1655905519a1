import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import * as z from 'zod';
import { isAction } from '../contract/observation.ts';
import type { Run } from '../contract/run.ts';
import { messageOf, TaskError } from '../lib/errors.ts';
import { parseOrExplain } from '../lib/parse.ts';
import { isRecord } from '../lib/paths.ts';
import { readText } from '../lib/text-file.ts';
import { type RecordedStep, type Trace, traceOfRecording, traceOfRun } from './trace.ts';

/** A Run, a list of steps, the path of a JSON or JSON Lines file that holds either, or a folder of screenshots. */
export type TraceSource = Run | readonly RecordedStep[] | string;

const MAX_TRACE_BYTES = 200_000_000;

const recording = z
  .array(
    z.object({
      state: z.custom((value) => value !== undefined, 'expected the game state'),
      action: z
        .custom((value) => typeof value === 'string' || isAction(value), 'expected an action or its words')
        .nullish(),
      actions: z.array(z.custom(isAction, 'expected an action')).nullish(),
      text: z.string().nullish(),
      rejected: z.boolean().nullish(),
      errors: z.array(z.string()).nullish(),
    }),
    'expected a Run, or a list of steps that each have a "state"',
  )
  .min(1);

const run = z.object({
  completed: z.boolean(),
  findings: z.array(z.object({ status: z.string(), title: z.string() })),
  trace: z.array(z.object({ label: z.string(), changes: z.array(z.object({ path: z.string() })) })).optional(),
});

export function isFolder(source: TraceSource, root: string): source is string {
  return (
    typeof source === 'string' && statSync(resolve(root, source), { throwIfNoEntry: false })?.isDirectory() === true
  );
}

export function traceFrom(source: TraceSource, root: string): Trace {
  const where = typeof source === 'string' ? source : 'the trace';
  const data: unknown = typeof source === 'string' ? readTrace(resolve(root, source), source) : source;
  if (isRecord(data) && 'verdict' in data) {
    parseOrExplain(run, data, where);
    return traceOfRun(data as unknown as Run);
  }
  return traceOfRecording(parseOrExplain(recording, data, where) as RecordedStep[]);
}

function readTrace(path: string, shownAs: string): unknown {
  try {
    if (statSync(path).size > MAX_TRACE_BYTES) throw new Error('it is larger than the limit of 200 MB');
    const text = readText(path);
    if (!/\.(?:jsonl|ndjson)$/i.test(path)) return JSON.parse(text);
    return text.split('\n').flatMap((line, index) => (line.trim() === '' ? [] : [parseLine(line, index + 1)]));
  } catch (cause) {
    throw new TaskError('settings', `${shownAs} cannot be read as a trace: ${messageOf(cause)}`, { cause });
  }
}

function parseLine(line: string, number: number): unknown {
  try {
    return JSON.parse(line);
  } catch (cause) {
    throw new Error(`line ${number}: ${messageOf(cause)}`);
  }
}
