import type { Connect } from '@gametask/core/base';
import type { BrowserOptions } from './options.ts';
import type { PageState } from './page/reader.ts';
import type { Scene, SceneObject } from './page/scene.ts';

export { serveFolder } from './folder.ts';
export type { BrowserOptions, PageState, Scene, SceneObject };

/** Plays a game in a page: the Playwright test's own if there is one, and otherwise in a Chromium that it launches. */
export function browser<State = PageState>(options: BrowserOptions<State>): Connect<State> {
  return async (context) => (await import('./connect.ts')).connectBrowser(options, context);
}
