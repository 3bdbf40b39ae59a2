import type { InputSources, Question } from './sources.ts';

/** Resolves to whether an answer was taken. `take` resolves to what is wrong with one. */
export async function askUntilValid(
  ask: InputSources['ask'],
  question: Omit<Question, 'problem'>,
  { isInUse }: { isInUse: boolean },
  take: (answer: string) => Promise<string | undefined>,
): Promise<boolean> {
  for (let problem: string | undefined; ;) {
    const answer = await ask?.({ ...question, problem });
    // Enter alone must not replace a password that is in use by an empty one.
    if (answer === undefined || (answer === '' && isInUse)) return false;
    problem = await take(answer);
    if (problem === undefined) return true;
  }
}
