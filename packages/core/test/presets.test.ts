import { expect, test } from 'vitest';
import { setByPresets } from '../src/inputs/presets.ts';
import { recordUses, withOrigins } from '../src/inputs/recorded-inputs.ts';

const PRESETS = { trial: { level: 'debug', size: 's' }, prod: { size: 'l' } };
const noted = (recorded, origins) => withOrigins(recorded, new Map(Object.entries(origins)));

test.for([
  [
    'what the record notes',
    noted({ level: 'debug', size: 's' }, { level: 'trial', size: false }),
    ['level trial'],
  ],
  ['a preset that has left the plan', noted({ level: 'x' }, { level: 'old' }), ['level old']],
  [
    'nothing that was reset',
    noted(recordUses(noted({ level: 'x' }, { level: 'old' }), new Map([['level', { is: 'forgotten' }]])), {}),
    [],
  ],
  [
    'in an older record, a preset whose values are all there',
    { level: 'debug', size: 's' },
    ['level trial', 'size trial'],
  ],
  [
    'in an older record, perhaps one that was partly overridden',
    { level: 'debug', size: 'm' },
    ['level trial?'],
  ],
  ['in an older record, none that would have left more', { level: 'debug' }, []],
])('an input counts as set by a preset for %s', ([, recorded, expected]) => {
  const found = [...setByPresets(recorded, PRESETS)];
  expect(found.map(([name, { preset, isCertain }]) => `${name} ${preset}${isCertain ? '' : '?'}`)).toEqual(
    expected,
  );
});
