import type { Oracle } from '../../contract/oracle.ts';
import { isIgnored } from '../stated/crash.ts';
import { suspicion } from './common.ts';

/** An image, a sound or a level that the game asked for and did not get. Many games do without one, so it fails nothing. */
export const missingFile: Oracle = {
  name: 'missing file',
  watch:
    ({ settings }) =>
    (step, report) => {
      const known = step.before?.rendered?.missing;
      if (step.rendered?.missing === known) return;
      for (const { address, reason, optional } of step.rendered?.missing ?? []) {
        if (known?.some((file) => file.address === address) || isIgnored(address, settings)) continue;
        const violation = { title: `${address} did not load`, cause: address, observed: `${address} ${reason}` };
        report(suspicion('asset', violation), { onRequest: optional });
      }
    },
};
