import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Host, Run } from '@gametask/core/base';
import { projectOf } from '@gametask/core/runner';
import type { TestInfo } from '@playwright/test';

/** Carries the Runs to the reporter, through blob reports too. Playwright shows no attachment that begins with `_`. */
export const RUNS = '_gametask';

const MAX_SCREENSHOTS = 10;

export async function attachRuns(info: TestInfo, host: Host, runs: Run[]): Promise<void> {
  if (runs.length === 0) return;
  info.attachments.push({ name: RUNS, contentType: 'application/json', body: Buffer.from(JSON.stringify(runs)) });
  const { root } = await projectOf(host);
  for (const { diagnosis, findings, frames = [] } of runs) {
    const files = [['diagnosis', diagnosis], ...findings.map(({ kind, reproFile }) => [`repro (${kind})`, reproFile])];
    for (const [name = '', file] of files) {
      if (file && existsSync(resolve(root, file))) await info.attach(name, { path: resolve(root, file) });
    }
    const nearFindings = frames.filter(({ finding }) => finding);
    // One frame may lead up to several findings.
    const distinct = new Map((nearFindings.length > 0 ? nearFindings : frames).map(({ png, step }) => [png, step]));
    for (const [png, step] of [...distinct].slice(-MAX_SCREENSHOTS)) {
      await info.attach(`step ${step}`, { contentType: 'image/png', body: Buffer.from(png, 'base64') });
    }
  }
}
