import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import type { Reporter, TestModule, Vitest } from 'vitest/node';

// Code only: a game that writes its saves or logs beside its source would otherwise rerun for ever.
const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|html|css|wasm|py|rpy|rb|lua|php|pl|sh|gd|tscn|tres|godot|ink|twee|cs|java|kt|jar|go|rs|zig|swift|exs?|c|cc|cpp|h|hpp)$/;

/** Reruns the specs that started a game when that game's code changes, which Vitest cannot tell from their imports. */
export function gameWatcher(vitest: Vitest): Reporter {
  const sourcesBySpec = new Map<string, string[]>();
  const contents = new Map<string, string>();
  const { watcher } = vitest.vite;
  let running = false;

  // A build that each run starts writes the same files again.
  function isNew(file: string): boolean {
    const before = contents.get(file);
    contents.set(file, contentHash(file));
    return contents.get(file) !== before;
  }

  function onChange(changed: string): void {
    const file = resolve(changed);
    if (vitest.projects.some((project) => project.matchesTestGlob(changed))) return;
    const holds = (source: string): boolean =>
      source === file ? isProgram(file) : CODE.test(file) && isVisibleIn(source, file);
    const specs = [...sourcesBySpec].filter(([, sources]) => sources.some(holds));
    if (specs.length > 0 && isNew(file)) for (const [spec] of specs) vitest.watcher.onFileChange(spec);
  }

  // A file that the command names may be the program, or a log that it writes while it runs.
  const isProgram = (file: string): boolean => CODE.test(file) || !running;

  watcher.on('change', onChange);
  return {
    onTestRunStart(): void {
      running = true;
    },
    onTestRunEnd(modules: readonly TestModule[]): void {
      running = false;
      for (const module of modules) {
        const noted = [...module.children.allTests()].flatMap((test) => test.meta().gametask?.sources ?? []);
        const known = sourcesBySpec.get(module.moduleId) ?? [];
        const added = [...new Set(noted)].filter((source) => !known.includes(source));
        sourcesBySpec.set(module.moduleId, [...known, ...added]);
        watcher.add(added.filter((source) => relative(vitest.config.root, source).startsWith('..')));
      }
    },
  };
}

/** Inside the folder, and not in a hidden one or in a report of ours. */
function isVisibleIn(folder: string, file: string): boolean {
  const parts = relative(folder, file).split(sep);
  return file.startsWith(folder + sep) && !parts.some((part) => /^\.|^report-vitest\b/.test(part));
}

function contentHash(file: string): string {
  try {
    return hash('sha1', readFileSync(file));
  } catch {
    return '';
  }
}
