import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { nodeFolder } from './programs.ts';
import { REPO, userEnv } from './project.ts';

/** A folder that goes away with `remove`. Everything here happens in one, so the repository's dist/ is never rebuilt. */
export function scratch() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'gametask-pack-')));
  return { root, remove: () => rmSync(root, { recursive: true, force: true }) };
}

/** Packs the package as it is built now, and resolves with the tarball's path. */
export async function pack(into: string): Promise<string> {
  const copy = join(into, 'package');
  const manifest = JSON.parse(readFileSync(join(REPO, 'package.json'), 'utf8'));
  for (const file of [...manifest.files, 'README.md', 'LICENSE']) {
    if (existsSync(join(REPO, file))) cpSync(join(REPO, file), join(copy, file), { recursive: true });
  }
  // Some versions of npm run `prepare` even with --ignore-scripts. An install from git tests that script.
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  const { stdout } = await execa('npm', ['pack', '--silent', '--pack-destination', into], { cwd: copy });
  return join(into, stdout.trim());
}

/** Commits the working tree to a new repository, and resolves with its URL. */
export async function gitUrl(into: string): Promise<string> {
  const copy = join(into, 'repository');
  const { stdout } = await execa('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: REPO,
  });
  for (const file of stdout.split('\0')) {
    if (file && existsSync(join(REPO, file))) cpSync(join(REPO, file), join(copy, file));
  }
  const git = (...args: string[]) =>
    execa('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: copy });
  await git('init', '--quiet');
  await git('add', '--all');
  await git('commit', '--quiet', '--no-gpg-sign', '--message', 'test');
  return `git+${pathToFileURL(copy)}`;
}

/** A new project with these packages really installed, whose commands run on that major version of Node. */
export async function installInto(root: string, packages: string[], files: Record<string, string>, node: 20 | 24 = 20) {
  for (const [file, text] of Object.entries({ 'package.json': '{"private":true}', ...files })) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text);
  }
  const bin = nodeFolder(node);
  if (!existsSync(bin)) throw new Error(`There is no Node ${node}: run .ci/setup`);
  const env = userEnv({
    PATH: [join(root, 'node_modules/.bin'), bin, process.env.PATH].join(delimiter),
    NODE_EXTRA_CA_CERTS: process.env.REGISTRY_CA_CERTS ?? '',
  });
  const options = { cwd: root, env, extendEnv: false, all: true, stdin: 'ignore' } as const;
  await execa(
    'npm',
    ['install', '--engine-strict', '--prefer-offline', '--no-audit', '--no-fund', ...packages],
    options,
  );
  return {
    root,
    read: (file: string) => readFileSync(join(root, file), 'utf8'),
    run: (command: string, ...args: string[]) => execa(command, args, { ...options, reject: false }),
  };
}
