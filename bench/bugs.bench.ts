import { casesOn, seeds } from './bugs/cases.ts';
import { printContest } from './bugs/contest.ts';
import { printRecall, type Result, resultOf } from './bugs/recall.ts';

export default async function bugs(): Promise<void> {
  const results: Result[] = [];
  for (const one of casesOn(seeds(1))) results.push(await resultOf(one));
  printRecall(results);
  printContest(results);
}
