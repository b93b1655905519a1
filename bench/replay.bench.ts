import { speedRows } from './routes/speed.ts';
import { inScratch } from './scratch.ts';
import { printTable } from './table.ts';

export default function replay(): Promise<void> {
  return inScratch(async (root) => printTable(await speedRows(root)));
}
