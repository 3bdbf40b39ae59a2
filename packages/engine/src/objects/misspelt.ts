import { adviceFor, isPlainObject, listSome, SlipwayError } from '#core';
import { findMisspeltVariables } from '#kube';
import type { FullContext } from '../step/full-context.ts';
import type { Manifests } from '../step/step-objects.ts';
import { sourcesIn, type Loaded } from './load.ts';
import type { VerifiedChange } from './tentative-refusal.ts';

const CODE = 'INVALID_OPTION';

/** The plan gives a value or a variable under a name that is one slip away from the right one. */
class Misspelt extends SlipwayError {}

/** Throws if `find` has any sentences, unless the run has `--no-validate`. */
export async function refuseMisspelt(
  find: () => string[] | Promise<string[]>,
  context: FullContext,
): Promise<void> {
  const found = context.validates ? await find() : [];
  if (found.length > 0)
    throw new Misspelt(
      CODE,
      `${listSome(found, 10, '\n')}\n${adviceFor('If this is meant, pass --no-validate.', { can: 'Check the inputs that you have given.', vendor: 'If this is meant, pass --no-validate.' })}`,
    );
}

export function misspeltVariablesIn({ objects }: Loaded, manifests: Manifests): string[] {
  const { variables } = sourcesIn(manifests);
  // A placeholder may stand for all of them.
  if (!isPlainObject(variables)) return [];
  const filled = objects.flatMap(({ object, source, usedVariables }) =>
    usedVariables ? { content: object, source, usedVariables } : [],
  );
  return findMisspeltVariables(filled, variables);
}

export function isMisspelling({ tentative }: VerifiedChange): boolean {
  return tentative?.restsOn === 'flags' && tentative.code === CODE;
}

/** That error as a step's only change. It is about names, so neither another step nor a placeholder has a part in it. */
export function asMisspelling(error: unknown, { id }: FullContext): VerifiedChange[] | undefined {
  if (!(error instanceof Misspelt)) return undefined;
  const { code, message } = error;
  return [
    {
      action: 'update',
      object: id,
      tentative: { code, message, restsOn: 'flags', ignoresPlaceholders: true },
    },
  ];
}
