import { SlipwayError } from 'slipway/define';
import { describeRef } from 'slipway/kube';
import type { History } from './history.ts';
import type { Refusal } from './rotation.ts';

export function toError(
  { code, keys }: Refusal,
  { secret, stored, formers }: History,
  id: string,
): SlipwayError {
  const named = `${keys.length === 1 ? 'key' : 'keys'} ${keys.map((key) => `"${key}"`).join(' and ')}`;
  const flags = keys.map((key) => `--rotate ${id}.${key}`).join(' ');
  if (code === 'in-doubt')
    return new SlipwayError(
      'CONFLICT',
      `the last change of the ${named} of ${describeRef(secret)} stopped half-way, so the old or the new value may be in use. A third would lose one of them. First complete a run with either value. If the old one is still in use, pass ${flags}.`,
    );

  const former = formers.find((one) => one.keys.some((key) => keys.includes(key)));
  const [fault, remedy] = former
    ? [
        `was in ${describeRef(former.resource)} until now`,
        `Go back to that Secret, or copy it to ${describeRef(secret)}`,
      ]
    : [
        `was in ${describeRef(secret)}, ${stored ? 'which no longer has it' : 'which is gone'}`,
        'Restore it, or give the value',
      ];
  return new SlipwayError(
    'NOT_FOUND',
    `the generated ${named} ${keys.length === 1 ? fault : fault.replace('was', 'were')}. A database may still need the old value. ${remedy}. To generate a new one, pass ${flags}.`,
  );
}
