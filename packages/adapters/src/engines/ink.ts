import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Action, Connect, Json, Observation } from '@gametask/core/base';
import { callUser, messageOf, nextTurn, now, TaskError } from '@gametask/core/base';
import type { Story } from 'inkjs/engine/Story';
import { pathFrom } from '../process/command.ts';

const SLICE_MS = 20;
const WARNING = 1;
const LINES_KEPT = 1000;

export interface InkState<Variables = Record<string, Json>> {
  variables: Variables;
  /** The knot that offers the choices, or that the story ended in. */
  knot: string;
  /** The knots that the story has been in, sorted. */
  visited: string[];
  choices: string[];
  tags: string[];
  ended: boolean;
}

export interface InkOptions {
  /** An .ink source or a compiled .json, from the project's folder. */
  story: string | URL;
  /** The story's EXTERNAL functions. */
  externals?: Record<string, (...args: never[]) => unknown>;
}

/** Plays an ink story by its choices. `setup` sets variables. It needs the package inkjs. */
export function ink<Variables = Record<string, Json>>(options: InkOptions): Connect<InkState<Variables>> {
  return async ({ root, signal }) => {
    const story = await loadStory(pathFrom(root, options.story ?? ''));
    story.allowExternalFunctionFallbacks = true;
    for (const [name, external] of Object.entries(options.externals ?? {})) {
      story.BindExternalFunction(name, external as (...args: unknown[]) => unknown);
    }
    let errors: string[] = [];
    story.onError = (message, type) => void (type !== WARNING && errors.push(message));
    const names = Object.keys(story.variablesState);
    const knots = countedKnots(story);
    let place = { knot: '', visited: [] as string[], tags: [] as string[] };

    function enter(path: string | null | undefined): void {
      const [knot = ''] = path?.split('.', 1) ?? [];
      if (!story.mainContentContainer.namedContent.has(knot)) return;
      place = { ...place, knot, visited: [...new Set([...place.visited, knot])].sort() };
    }

    async function readOn(): Promise<Observation<InkState<Variables>>> {
      const lines: string[] = [];
      place = { ...place, tags: [] };
      // In slices, so that a loop of diverts is a hang that the deadline can end.
      for (let yielded = now(); story.canContinue || !story.asyncContinueComplete; ) {
        story.ContinueAsync(SLICE_MS);
        if (story.asyncContinueComplete && lines.length < LINES_KEPT) {
          lines.push(story.currentText ?? '');
          place.tags.push(...(story.currentTags ?? []));
          enter(story.state.previousPointer.path?.toString());
        }
        if (now() - yielded < SLICE_MS) continue;
        await nextTurn();
        yielded = now();
        if (signal.aborted) throw new TaskError('aborted', 'the story was closed');
      }
      enter(story.currentChoices[0]?.sourcePath);
      const passed = knots.filter((knot) => story.state.VisitCountAtPathString(knot));
      place = { ...place, visited: [...new Set([...place.visited, ...passed])].sort() };
      const logged = errors;
      errors = [];
      return { ...observe(), text: lines.join('').trim(), errors: logged };
    }

    function observe(): Observation<InkState<Variables>> {
      const choices = story.currentChoices.map(({ text }) => text);
      const variables = Object.fromEntries(names.map((name) => [name, plain(story.variablesState.$(name))]));
      const ended = choices.length === 0;
      return {
        state: { variables: variables as Variables, ...place, choices, ended },
        actions: offers(choices),
        over: ended,
      };
    }

    return {
      reset({ seed, setup }) {
        story.ResetState();
        story.state.storySeed = seed;
        place = { knot: '', visited: [], tags: [] };
        for (const [name, value] of Object.entries(setup ?? {})) {
          callUser(`setup.${name}`, () => story.variablesState.$(name, value as string));
        }
        return readOn();
      },
      act(action) {
        const same = ({ kind, text, nth }: Action) =>
          kind === action.kind && text === action.text && nth === action.nth;
        const index = offers(story.currentChoices.map(({ text }) => text)).findIndex(same);
        if (index < 0) throw new TaskError('no-such-action', `there is no choice "${action.text}"`);
        story.ChooseChoiceIndex(index);
        return readOn();
      },
      save: () => ({ story: story.state.toJson(), place }),
      load(saved) {
        const kept = saved as { story: string; place: typeof place };
        story.state.LoadJson(kept.story);
        place = kept.place;
        return observe();
      },
      explainHang: () => `The story keeps running without a choice, at ${story.state.currentPathString}.`,
    };
  };
}

/** Has the story count its visits to each knot, since one that only diverts leaves no other trace. */
function countedKnots(story: Story): string[] {
  // Only its calls tell a function from a knot.
  const calls = (story.ToJson() ?? '').matchAll(/\{"(?:f|x)\(\)":("[^"]*")/g);
  const functions = new Set([...calls].map(([, name]) => JSON.parse(name as string)));
  const knots = [...story.mainContentContainer.namedContent].filter(
    ([name]) => name !== 'global decl' && !functions.has(name),
  );
  for (const [, knot] of knots) Object.assign(knot, { visitsShouldBeCounted: true });
  return knots.map(([name]) => name);
}

/** A choice goes by its text, so that a route survives a change of their order. */
function offers(choices: string[]): Action[] {
  return choices.map((text, index) => {
    const earlier = choices.slice(0, index).filter((other) => other === text).length;
    return { kind: 'choose', text, ...(earlier > 0 && { nth: earlier + 1 }) };
  });
}

function plain(value: unknown): Json {
  if (value instanceof Map) return [...value.keys()].map((key) => JSON.parse(key).itemName).sort();
  return typeof value === 'object' && value !== null ? String(value) : (value as Json);
}

async function loadStory(file: string): Promise<Story> {
  const inkjs = await import('inkjs/full').catch((cause) => {
    throw new TaskError('adapter', `ink needs the package inkjs: ${messageOf(cause)}`, { cause });
  });
  const read = (path: string): string => new TextDecoder().decode(readFileSync(path));
  const problems: string[] = [];
  try {
    if (file.endsWith('.json')) return new inkjs.Story(read(file));
    const onProblem = (message: string, type: number): void => void (type > WARNING && problems.push(message));
    const files = { ResolveInkFilename: (name: string) => resolve(dirname(file), name), LoadInkFileContents: read };
    return new inkjs.Compiler(read(file), new inkjs.CompilerOptions(file, [], false, onProblem, files)).Compile();
  } catch (cause) {
    throw new TaskError('adapter', `ink: cannot load ${file}: ${problems.join('\n') || messageOf(cause)}`, { cause });
  }
}
