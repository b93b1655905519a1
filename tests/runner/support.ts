import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';
import { makeProject, pluginConfig } from '../support/project.ts';

const fixture = (name: string) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

export const IMPORTS = `import { expect, gameHunt, gameTask, test } from 'gametask/vitest'; import { describe } from 'vitest'; import { camp, connect, done } from './camp.js';`;

const projects: ReturnType<typeof makeProject>[] = [];
afterAll(() => {
  for (const project of projects) project.remove();
});

/** A project with the camp game and the plugin, which is removed after the file's tests. */
export function campProject(files: Record<string, string>, name?: string) {
  const base = { 'camp.js': readFileSync(fixture('camp.js'), 'utf8'), 'vitest.config.js': pluginConfig() };
  projects.push(makeProject({ ...base, ...files }, name));
  return projects.at(-1);
}

/** Runs Vitest, and gives its output with its own JSON account of each test. */
export async function runVitest(project, args: string[] = [], env = {}, launcher?: string[]) {
  const reporters = ['--reporter=default', '--reporter=json', '--outputFile.json=results.json'];
  const { all, exitCode } = await project.vitest(['run', ...reporters, ...args], env, launcher);
  const tests = JSON.parse(project.read('results.json')).testResults.flatMap((file) => file.assertionResults);
  const named = (title: string) => tests.find((test) => test.title === title);
  return {
    output: all as string,
    exitCode,
    tests,
    status: (title: string) => named(title).status,
    runs: (title: string) => named(title).meta.gametask.runs,
    errors: (title: string): string[] => named(title).failureMessages.map((text) => text.replace(/\n {4}at .*/g, '')),
  };
}

export function xpath(xml: string, path: string): string {
  return execFileSync('xmllint', ['--xpath', `string(${path})`, '-'], { input: xml, encoding: 'utf8' }).replace(
    /\n$/,
    '',
  );
}

/** Throws unless the XML is well formed and has only what Jenkins's schema allows. */
export function validateJunit(xml: string): void {
  execFileSync('xmllint', ['--noout', '--schema', fixture('junit.xsd'), '-'], { input: xml, stdio: 'pipe' });
}
