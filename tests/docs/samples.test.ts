// A TypeScript or JavaScript sample is a whole module. One whose first line is `// name.ts` has that name, and other
// samples can import it as `./name.ts`; so can they the Realm's files. Output, which cannot be checked, is `text`.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { defaultLoadersSync } from 'cosmiconfig';
import { execaSync } from 'execa';
import ts from 'typescript';
import { expect, onTestFinished, test } from 'vitest';
import { commands } from '../../packages/cli/src/commands.ts';
import { REPO } from '../support/project.ts';
import { pages, samples } from './pages.ts';

const MODULES = ['ts', 'js'];
const PARSERS = {
  json: (text) => JSON.parse(text),
  yaml: (text) => defaultLoadersSync['.yaml']('sample.yaml', text),
  sh: (text) => execaSync('bash', ['-n'], { input: text }),
  python: (text) =>
    execaSync('python3', ['-c', 'import sys; compile(sys.stdin.read(), "sample", "exec")'], { input: text }),
  // tests/adapters/bridges.test.ts compiles these.
  csharp: () => {},
  text: () => {},
};
const SOURCES = {
  gametask: 'core',
  'gametask/vitest': 'vitest-plugin',
  'gametask/playwright': 'playwright-fixture',
  'gametask/adapters': 'adapters',
  'gametask/world': 'world',
};

const nameOf = ({ page, number }) => `${page}, sample ${number}`;

test('every module compiles against the package, strictly', () => {
  const folder = join(REPO, '.cache/samples');
  const remove = () => rmSync(folder, { recursive: true, force: true });
  remove();
  onTestFinished(remove);
  const files = new Map();
  for (const sample of samples.filter(({ language }) => MODULES.includes(language))) {
    const [, name] = /^\/\/ ([\w./-]+\.[jt]s)\b/.exec(sample.text) ?? [];
    const numbered = `${sample.number}.${sample.language}`;
    const named = join(folder, sample.page, name ?? numbered);
    // A later version of a file goes beside the first, so that its imports still work.
    const file = files.has(named) ? join(dirname(named), numbered) : named;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, sample.text);
    files.set(file, sample);
  }
  const { options } = ts.convertCompilerOptionsFromJson(
    JSON.parse(readFileSync(join(REPO, 'tsconfig.json'), 'utf8')).compilerOptions,
    REPO,
  );
  const program = ts.createProgram([...files.keys()], {
    ...options,
    configFilePath: join(REPO, 'tsconfig.json'),
    allowJs: true,
    checkJs: true,
    resolveJsonModule: true,
    rootDirs: [...pages.map(({ file }) => join(folder, file)), join(REPO, 'examples/realm'), REPO],
    paths: Object.fromEntries(
      Object.entries(SOURCES).map(([entry, name]) => [entry, [join(REPO, 'packages', name, 'src/index.ts')]]),
    ),
  });
  const problems = [...files].flatMap(([file, sample]) => {
    const source = program.getSourceFile(file);
    return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map(
      ({ start, messageText }) =>
        `${nameOf(sample)}, line ${source.getLineAndCharacterOfPosition(start).line + 1}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
    );
  });
  expect(files.size).toBeGreaterThan(0);
  expect(problems).toEqual([]);
});

function problemsIn(some) {
  return some.flatMap((sample) => {
    try {
      if (!PARSERS[sample.language]) throw new Error(`use one of ${[...MODULES, ...Object.keys(PARSERS)].join(', ')}`);
      PARSERS[sample.language](sample.text);
      return [];
    } catch (error) {
      return [`${nameOf(sample)}: ${error.message}`];
    }
  });
}

test('every Python sample parses', { tags: ['python'] }, () => {
  expect(problemsIn(samples.filter(({ language }) => language === 'python'))).toEqual([]);
});

test('every other sample is in a language that can be checked, and parses', () => {
  expect(problemsIn(samples.filter(({ language }) => ![...MODULES, 'python'].includes(language)))).toEqual([]);
});

test('every command, option, script and benchmark that a page names exists', () => {
  const { scripts } = JSON.parse(readFileSync(join(REPO, 'package.json'), 'utf8'));
  const known = commands.map((make) => make());
  const flagsOf = (command) => [...command.options.map(({ long }) => long), ...command.commands.flatMap(flagsOf)];
  const unknownIn = (line) => {
    const [, name, rest = ''] = /(?:npx |^)gametask ([a-z]+)([^#|&]*)/.exec(line) ?? [];
    const command = known.find((other) => other.name() === name);
    const [, script] = /npm run ([\w:-]+)/.exec(line) ?? [];
    const [, bench] = /(?:npm run bench(?: --)?|bench\/main\.ts) ([a-z][\w-]*)/.exec(line) ?? [];
    return [
      name && !command && name,
      ...(command
        ? (rest.match(/--[\w-]+/g) ?? []).filter((flag) => !['--help', ...flagsOf(command)].includes(flag))
        : []),
      script && !scripts[script] && script,
      bench && !existsSync(join(REPO, `bench/${bench}.bench.ts`)) && bench,
    ].filter(Boolean);
  };
  const problems = pages.flatMap(({ file, tokens }) =>
    tokens
      .filter(({ type, lang }) => type === 'codespan' || (type === 'code' && !MODULES.includes(lang)))
      .flatMap(({ text }) => text.split('\n'))
      .flatMap((line) => unknownIn(line).map((word) => `${file}: "${word}" in "${line}"`)),
  );
  expect(problems).toEqual([]);
});
