import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

export const REPO = fileURLToPath(new URL('../..', import.meta.url));

/** The environment of a user's shell, with nothing of the runner or CI service around these tests. */
export function userEnv(extra: Record<string, string> = {}) {
  const ours =
    /^(CI$|CI_|GITHUB_|VITEST|GAMETASK_|npm_(?!config_(registry|cache))|FORCE_COLOR|WORKSPACE$|TEST$|NODE_ENV$)/;
  const kept = Object.entries(process.env).filter(([name]) => !ours.test(name));
  return { ...Object.fromEntries(kept), NO_COLOR: '1', OPENAI_BASE_URL: 'http://127.0.0.1:9/v1', ...extra };
}

export const pluginConfig = (test = {}) => `import { gametask } from 'gametask/vitest';
export default { plugins: [gametask()], test: { server: { deps: { external: [/\\/dist\\//] } }, ...${JSON.stringify(test)} } };
`;

/** A user's project in a temporary folder, with the built package and Vitest linked in. */
export function makeProject(files: Record<string, string>, name = 'gametask-project-') {
  const root = realpathSync(mkdtempSync(join(tmpdir(), name)));
  const path = (file: string) => join(root, file);
  const write = (file: string, text: string) => {
    mkdirSync(dirname(path(file)), { recursive: true });
    writeFileSync(path(file), text);
  };
  for (const [file, text] of Object.entries({ 'package.json': '{"type":"module"}', ...files })) write(file, text);
  mkdirSync(path('node_modules'));
  symlinkSync(REPO, path('node_modules/gametask'));
  symlinkSync(join(REPO, 'node_modules/vitest'), path('node_modules/vitest'));
  return {
    root,
    path,
    write,
    read: (file: string) => readFileSync(path(file), 'utf8'),
    has: (file: string) => existsSync(path(file)),
    remove: () => rmSync(root, { recursive: true, force: true }),
    vitest: (
      args: string[] = ['run'],
      env: Record<string, string> = {},
      [command = process.execPath, ...first]: string[] = [],
    ) =>
      execa(command, [...first, join(REPO, 'node_modules/vitest/vitest.mjs'), ...args], {
        cwd: root,
        env: userEnv(env),
        extendEnv: false,
        reject: false,
        all: true,
        stdin: 'ignore',
      }),
  };
}
